import type { Report } from "../basic-rom/index.ts";
import { JszxError } from "../errors.ts";
import type { Deck, Machine, Screen } from "../machine/index.ts";
import { frameRate } from "../ula/index.ts";
import { buildMachine } from "./build.ts";
import { type Contents, readContents } from "./contents.ts";
import type { FileKind, Openable, OpenOptions } from "./options.ts";

/** A step ran out of emulated time, or is waiting for an answer that nobody is there to give. */
export class TimeoutError extends JszxError {
  override readonly name: string = "TimeoutError";
  /** The machine as the step left it, which is the only way to reach it when `Spectrum.open` is what failed. */
  readonly spectrum: Spectrum | undefined;

  constructor(message: string, spectrum?: Spectrum) {
    super(message);
    this.spectrum = spectrum;
  }
}

const DEFAULT_TIMEOUT = 600;
const STILL_SECONDS = 5;
/** A long step lets its host's other work in after this many milliseconds. The clock has no effect on the machine. */
const SLICE_MS = 25;

function kindOf(contents: Contents): FileKind {
  if (contents.kind !== "snapshot") return contents.kind;
  const { kind } = contents.snapshot;
  return kind === "scr" ? "screen" : kind === "dck" ? "cartridge" : "snapshot";
}

/** A machine driven as a person would drive it: open something, type, wait, and read the screen. */
export class Spectrum {
  /** The machine itself, for hosts that run it frame by frame. */
  readonly machine: Machine;
  readonly screen: Screen;
  readonly deck: Deck;
  readonly kind: FileKind;
  /** Emulated seconds that one step may take. */
  timeout: number;
  readonly #notes: string[];
  readonly #playAs: string | undefined;
  #needsBoot: boolean = false;

  private constructor(machine: Machine, contents: Contents, options: OpenOptions) {
    this.machine = machine;
    this.screen = machine.screen;
    this.deck = machine.deck;
    this.kind = kindOf(contents);
    this.timeout = options.timeout ?? DEFAULT_TIMEOUT;
    this.#notes = contents.notes;
    this.#playAs = options.playAs;
    machine.on("note", (text) => this.#note(text));
  }

  /**
   * Opens any file, by its contents, on a new machine. With a tape it resolves at the moment that the chosen
   * program's own block has loaded; with no file, when BASIC is ready.
   */
  static async open(file?: Openable, options: OpenOptions = {}): Promise<Spectrum> {
    const contents = await readContents(file, options);
    const [machine, usr0] = await buildMachine(contents, options);
    const spectrum = new Spectrum(machine, contents, options);
    const { deck } = machine;
    if (options.loadSpeed) deck.speed = options.loadSpeed;
    if (options.exactNames !== undefined) deck.exactNames = options.exactNames;
    if (options.playAs !== undefined) machine.apply({ kind: "deck-play-as", name: options.playAs });
    if (options.ownTape) deck.ownTape = options.ownTape;
    const isResumed = contents.kind === "state" || contents.kind === "snapshot";
    const starts = options.load !== undefined ? options.load !== false : "tape" in contents;
    if (starts) machine.load(options.load === false ? undefined : options.load, { usr0 });
    spectrum.#needsBoot = !starts && !isResumed;
    options.prepare?.(machine);
    if (options.wait !== false) await spectrum.ready();
    return spectrum;
  }

  /** After `open` with `wait: false`: runs until the program has loaded, or BASIC is ready. */
  async ready(): Promise<void> {
    if (this.machine.starting) await this.#start();
    else if (this.#needsBoot) this.machine.boot();
    this.#needsBoot = false;
  }

  /** What was done for the user, or found wrong with the file: each once, in order. */
  get notes(): readonly string[] {
    return this.#notes;
  }

  /**
   * Types text, with keywords spelt out and "\n" for ENTER, then waits for the program to want another key.
   * With `settle: false` it ends as soon as the last key has been let go.
   */
  async type(text: string, options?: { settle?: boolean }): Promise<void> {
    this.machine.type(text);
    await this.#finishTyping(options?.settle);
  }

  /** Presses one key or chord by its Spectrum name, such as "ENTER" or "CAPS+SPACE". */
  async press(chord: string, options?: { settle?: boolean }): Promise<void> {
    this.machine.press(chord);
    await this.#finishTyping(options?.settle);
  }

  waitForText(text: string | RegExp): Promise<void> {
    return this.waitFor(() => this.screen.shows(text), typeof text === "string" ? JSON.stringify(text) : String(text));
  }

  /** Runs until BASIC has a report on the screen. */
  async waitForReport(): Promise<Report> {
    await this.waitFor(() => this.machine.report !== undefined, "a report");
    return this.machine.report!;
  }

  /** Runs until `test` is true. It is tried first, then after each frame and each `machine.pause()`. */
  waitFor(test: () => boolean, what: string = "a condition"): Promise<void> {
    return this.#run(test, what, this.timeout);
  }

  /** Runs until so many frames have ended. The time-out does not apply. */
  async runFrames(count: number): Promise<void> {
    let left = count;
    this.machine.board.expectFrames(count);
    const stop = this.machine.on("frame", () => left--);
    await this.#run(() => left <= 0, "", Number.POSITIVE_INFINITY).finally(stop);
  }

  /** Runs until BASIC gives a report, or the screen has been still for five seconds with no tape or printer going. */
  settle(): Promise<void> {
    const { machine } = this;
    const { board } = machine;
    const frames = STILL_SECONDS * frameRate(this.machine.model);
    let shown = machine.screen.bytes();
    let since = board.frame;
    const stop = machine.on("device", () => {
      since = board.frame;
    });
    return this.waitFor(() => {
      const now = board.displayFile();
      let at = 0;
      while (at < now.length && now[at] === shown[at]) at++;
      if (at < now.length) shown = now.slice();
      if (at < now.length || machine.deck.playing || !machine.typist.idle) since = board.frame;
      return machine.report !== undefined || board.frame - since >= frames;
    }, "a report or a still screen").finally(stop);
  }

  #note(text: string): void {
    if (!this.#notes.includes(text)) this.#notes.push(text);
  }

  async #start(): Promise<void> {
    const { machine } = this;
    const stop = machine.on("loaded", () => machine.pause());
    // Loading is no step of the user's, and a long block takes minutes, so a short time-out does not cut it off.
    const seconds = Math.max(this.timeout, DEFAULT_TIMEOUT);
    await this.#run(() => !machine.starting, "the program to load", seconds).finally(stop);
  }

  async #finishTyping(settle: boolean = true): Promise<void> {
    const { typist } = this.machine;
    try {
      await this.waitFor(() => (settle ? typist.settled : typist.idle), "the program to take the keys");
    } catch (error) {
      this.machine.apply({ kind: "cancel-typing" });
      throw error;
    }
  }

  async #run(test: () => boolean, what: string, seconds: number): Promise<void> {
    const { machine } = this;
    let framesLeft = Math.ceil(seconds * frameRate(this.machine.model));
    let sliceEnd = Date.now() + SLICE_MS;
    for (let turn = 1; !test(); turn++) {
      if (framesLeft <= 0) {
        const hint = this.deck.listening && this.deck.ended ? " A loader is waiting, and the tape has ended." : "";
        throw new TimeoutError(`Timed out after ${seconds} emulated seconds, waiting for ${what}.${hint}`, this);
      }
      if (this.deck.question) this.#answer(seconds !== Number.POSITIVE_INFINITY);
      if (machine.run() === "frame") framesLeft--;
      if (turn % 32 === 0 && Date.now() >= sliceEnd) {
        await breathe();
        sliceEnd = Date.now() + SLICE_MS;
      }
    }
  }

  /** Nobody can be asked in the middle of a step, so the deck gets `playAs`, or its own suggestion. */
  #answer(mustAnswer: boolean): void {
    const { kind, text, choices, suggested } = this.deck.question!;
    const playAs = this.#playAs?.toLowerCase();
    const named = choices.findIndex((each) => each.toLowerCase() === playAs);
    const choice = named >= 0 ? named : playAs === undefined || kind === "select" ? suggested : undefined;
    if (choice !== undefined) {
      if (kind === "select") this.#note(`The tape offers ${quoted(choices)}; "${choices[choice]}" was taken.`);
      this.deck.answer(choice);
      return;
    }
    const advice = `${text} Name one of ${quoted(choices)} with --play-as.`;
    if (mustAnswer) throw new TimeoutError(advice, this);
    this.#note(advice);
  }
}

function quoted(names: readonly string[]): string {
  return names.map((name) => `"${name}"`).join(", ");
}

/** A turn of the event loop, without the delay that a timer has. */
function breathe(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = (): void => {
      port1.close();
      resolve();
    };
    port2.postMessage(undefined);
  });
}
