import { frameRate, type Machine, type Spectrum } from "../../src/index.ts";
import { Emitter } from "../../src/internal.ts";
import type { Settings } from "../storage/settings.ts";
import { messageOf } from "../ui/format.ts";
import type { NoticeOptions, Notices } from "../ui/notices.ts";
import { Clock } from "./clock.ts";
import { Display } from "./display.ts";
import type { HostEvent, ScreenHost } from "./screen-host.ts";

/** Something that might be done about an error. */
export type Remedy = (error: unknown) => NoticeOptions["action"];

const BOOT_FRAMES = 90;
/** A frame ends with its last instruction, so the next starts at up to this T-state. Past it, a debugger has stopped us. */
const LONGEST_OVERRUN = 64;

/** Keeps one machine at a time running on the screen. */
export class Player extends Emitter<Record<HostEvent, []>> implements ScreenHost {
  readonly settings: Settings;
  readonly notices: Notices;
  readonly display: Display;
  readonly #clock: Clock;
  readonly #lifetime: AbortController = new AbortController();
  #spectrum: Spectrum;
  #paused: boolean = false;
  #onShow: boolean = true;
  #chosenSpeed: number = 1;
  #framesToSkip: number = 0;

  constructor(spectrum: Spectrum, settings: Settings, notices: Notices) {
    super();
    this.#spectrum = spectrum;
    this.settings = settings;
    this.notices = notices;
    this.display = new Display(settings);
    this.#clock = new Clock({
      framesPerSecond: () => this.speed * frameRate(this.machine.model),
      runFrame: () => this.#advance(),
      draw: () => this.#draw(false),
    });
    document.addEventListener("visibilitychange", () => this.#pace(), { signal: this.#lifetime.signal });
    settings.on("change", () => this.redraw());
    this.follow((machine) => [machine.on("input", () => this.#clock.noteInput())]);
    this.skipBoot();
    this.#pace();
  }

  get spectrum(): Spectrum {
    return this.#spectrum;
  }

  get machine(): Machine {
    return this.#spectrum.machine;
  }

  get screen(): HTMLElement {
    return this.display.screen;
  }

  get paused(): boolean {
    return this.#paused;
  }

  set paused(paused: boolean) {
    if (paused === this.#paused) return;
    this.#paused = paused;
    this.#pace();
    this.#draw(false);
  }

  /** False while an embedded machine is scrolled out of sight. */
  set onShow(onShow: boolean) {
    this.#onShow = onShow;
    this.#pace();
  }

  get speed(): number {
    const { hurry, typist } = this.machine;
    if (hurry || this.#framesToSkip > 0) return Infinity;
    // The ROM would take a tap for a key that has been held for long enough to repeat.
    const wouldRepeat = typist.holding && (this.#chosenSpeed === Infinity || typist.atEditor);
    return wouldRepeat ? Math.min(1, this.#chosenSpeed) : this.#chosenSpeed;
  }

  set speed(speed: number) {
    this.#chosenSpeed = speed;
    this.#pace();
  }

  /** Puts another machine on the screen. */
  show(spectrum: Spectrum, paused: boolean = false): void {
    this.#spectrum = spectrum;
    this.#framesToSkip = 0;
    this.emit("machine");
    this.paused = paused;
    this.redraw();
  }

  /** Hurries a machine that has just been switched on through its memory test, which looks like a fault. */
  skipBoot(): void {
    this.#framesToSkip = BOOT_FRAMES;
  }

  /** Calls `attach` for this machine and each later one. It returns what must be undone when that machine goes. */
  follow(attach: (machine: Machine) => readonly (() => void)[]): void {
    let detach = attach(this.machine);
    this.on("machine", () => {
      for (const undo of detach) undo();
      detach = attach(this.machine);
    });
  }

  /** Sound must be on time, so the clock does not rest while there is any. */
  noteSound(): void {
    this.#clock.noteSound();
  }

  redraw(): void {
    this.#clock.noteInput();
    this.#draw(true);
  }

  focus(): void {
    this.screen.focus({ preventScroll: true, focusVisible: false });
  }

  notify(text: string, options?: NoticeOptions): void {
    this.notices.show(text, options);
  }

  /** Does something that the user asked for, and tells them if it fails. Resolves to whether it worked. */
  attempt(work: () => unknown, remedy?: Remedy): Promise<boolean> {
    this.notices.clearErrors();
    return this.report(work, remedy);
  }

  /** The same for work that nobody asked for, which leaves earlier errors on show. */
  async report(work: () => unknown, remedy?: Remedy): Promise<boolean> {
    try {
      await work();
      return true;
    } catch (error) {
      const cancelled = error instanceof DOMException && error.name === "AbortError";
      if (!cancelled) this.notify(messageOf(error), { kind: "error", action: remedy?.(error) });
      return false;
    }
  }

  setting<T>(key: string, fallback: T): T {
    return this.settings.get(key, fallback);
  }

  setSetting(key: string, value: unknown): void {
    this.settings.set(key, value);
  }

  dispose(): void {
    this.#lifetime.abort();
    this.#clock.dispose();
    this.display.dispose();
  }

  #pace(): void {
    this.#clock.running = !this.#paused && this.#onShow && !document.hidden && !this.#lifetime.signal.aborted;
    this.emit("pace");
  }

  #advance(): void {
    try {
      this.emit("before-frame");
      if (this.#framesToSkip > 0) this.#framesToSkip--;
      this.machine.runFrames(1);
      this.emit("frame");
    } catch (error) {
      this.paused = true;
      this.notify(`The machine has been paused: ${messageOf(error)}`, { kind: "error" });
    }
  }

  #draw(always: boolean): boolean {
    const hasChanged = this.display.draw(
      this.machine,
      always,
      this.#paused && this.machine.board.tstate > LONGEST_OVERRUN,
    );
    this.emit("draw");
    return hasChanged;
  }
}
