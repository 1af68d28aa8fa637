import { checkBytes, checkCount, checkSeconds, checkText, checkType, checkWhole } from "../arguments.ts";
import type { Report } from "../basic-rom/index.ts";
import { type CallResult, type CodeFile, type Names, readCode, readSymbols, type Segment } from "../code/index.ts";
import type { Disk } from "../disk/index.ts";
import { JszxError } from "../errors.ts";
import {
  type Deck,
  type Machine,
  type Registers,
  type RegisterValues,
  readRegisters,
  type Screen,
} from "../machine/index.ts";
import { frameRate } from "../ula/index.ts";
import { buildMachine } from "./build.ts";
import { checkOpenOptions, checkStepOptions } from "./check-options.ts";
import { CodeRunner, type Place } from "./code-runner.ts";
import { type Contents, isOptions, readContents, refuseFileInOptions } from "./contents.ts";
import type { FileKind, Openable, OpenOptions } from "./options.ts";
import { type Step, StepLoop, type StepOptions } from "./step-loop.ts";

/**
 * A step could not end: it ran out of emulated time, it needs an answer that nobody is there to give, or it called a
 * routine that did not return as it should.
 */
export class TimeoutError extends JszxError {
  override readonly name: string = "TimeoutError";
  /** The machine as the step left it, which is the only way to reach it when `Spectrum.open` is what failed. */
  declare readonly spectrum: Spectrum | undefined;

  constructor(message: string, spectrum?: Spectrum, code: string = "timeout") {
    super(message, { code });
    // Were it enumerable, Node and Vitest would print a thousand lines of it with the message.
    Object.defineProperty(this, "spectrum", { value: spectrum, enumerable: false });
  }
}

type KeyOptions = StepOptions & { settle?: boolean };

const DEFAULT_TIMEOUT = 600;
const STILL_SECONDS = 5;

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
  readonly #loop: StepLoop;
  readonly #notes: string[];
  readonly #playAs: string | undefined;
  #timeout: number;
  /** What `open` began, and `ready` has yet to finish. A state that was saved in mid-load resumes as it is. */
  #pending: "boot" | "load" | "keys" | undefined;
  /** It is a 128K that has booted to its menu, and nothing has been done to it. */
  #isAtMenu: boolean = false;
  #mayLeaveMenu: boolean = true;
  #codeRunner: CodeRunner | undefined;
  /** How often a step has failed with keys still to type. There is one queue, so other steps' keys went with them. */
  #keysDropped: number = 0;

  private constructor(machine: Machine, contents: Contents, options: OpenOptions) {
    if (!contents) throw new JszxError("Make a Spectrum with await Spectrum.open().", { code: "bad-argument" });
    this.machine = machine;
    this.screen = machine.screen;
    this.deck = machine.deck;
    this.kind = kindOf(contents);
    this.#loop = new StepLoop(machine, (isTimed) => this.#answerDeck(isTimed));
    this.#timeout = options.timeout ?? DEFAULT_TIMEOUT;
    this.#notes = contents.notes;
    this.#playAs = options.playAs;
    machine.on("note", (text) => this.#note(text));
  }

  /**
   * Opens any file, by its contents, on a new machine. With a tape it resolves at the moment that the chosen
   * program's own block has loaded; with no file, when BASIC is ready.
   */
  static open(options: OpenOptions): Promise<Spectrum>;
  static open(file?: Openable, options?: OpenOptions): Promise<Spectrum>;
  static async open(file?: Openable | OpenOptions, given?: OpenOptions): Promise<Spectrum> {
    if (isOptions(file) && given === undefined) {
      refuseFileInOptions(file);
      return Spectrum.open(undefined, file);
    }
    const options = checkOpenOptions(given ?? {});
    const contents = await readContents(file as Openable, options);
    const [machine, usr0] = await buildMachine(contents, options);
    const spectrum = new Spectrum(machine, contents, options);
    const { deck } = machine;
    if (options.loadSpeed) deck.speed = options.loadSpeed;
    if (options.exactNames !== undefined) deck.exactNames = options.exactNames;
    if (options.playAs !== undefined) machine.apply({ kind: "deck-play-as", name: options.playAs });
    if (options.ownTape) deck.ownTape = options.ownTape;
    const isResumed = contents.kind === "state" || contents.kind === "snapshot";
    const isDisk = contents.kind === "disk";
    const starts = !isDisk && (options.load !== undefined ? options.load !== false : "tape" in contents);
    if (starts) machine.load(options.load === false ? undefined : options.load, { usr0 });
    spectrum.#pending = starts ? "load" : isResumed ? undefined : isDisk && !machine.typist.idle ? "keys" : "boot";
    spectrum.#mayLeaveMenu = options.usr0 !== false;
    options.prepare?.(machine);
    if (options.wait !== false) await spectrum.ready({ signal: options.signal });
    return spectrum;
  }

  /** What was done for the user, or found wrong with the file: each once, in order. */
  get notes(): readonly string[] {
    return this.#notes;
  }

  /** The disk in a +3's drive, with whatever has been written to it. */
  get disk(): Disk | undefined {
    return this.machine.board.devices.get<{ disk: Disk | undefined }>("upd765")?.disk;
  }

  /** Puts a disk in a +3's drive, or with none takes it out. Nothing restarts. */
  insertDisk(disk: Disk | undefined): void {
    if (!this.machine.board.devices.get("upd765")) {
      throw new JszxError(`The ${this.machine.model.name} has no disk drive.`, { code: "no-device" });
    }
    this.machine.apply({ kind: "device", device: "upd765", input: { disk } });
  }

  /** Emulated seconds that one step may take. */
  get timeout(): number {
    return this.#timeout;
  }

  set timeout(seconds: number) {
    this.#timeout = checkSeconds("The timeout", seconds);
  }

  /** After `open` with `wait: false`: runs until the program has loaded, or BASIC is ready. */
  async ready(options?: StepOptions): Promise<void> {
    const { machine } = this;
    if (this.#pending === "boot" && !machine.starting) this.#boot();
    const isDone = (): boolean => !machine.starting && (this.#pending !== "keys" || machine.typist.idle);
    if (isDone()) this.#pending = undefined;
    if (!this.#pending) return;
    // Loading is no step of the user's, and a long block takes minutes, so a short time-out does not cut it off.
    const { timeout = Math.max(this.timeout, DEFAULT_TIMEOUT), signal } = checkStepOptions(options);
    const end = machine.on("loaded", () => machine.pause());
    await this.#wait("the program to load", { timeout, signal }, { isDone, end });
    this.#pending = undefined;
  }

  /**
   * Types text, with keywords spelt out and "\n" for ENTER, then waits for the program to want another key.
   * With `settle: false` it ends as soon as the last key has been let go.
   */
  type(text: string, options?: KeyOptions): Promise<void> {
    return this.#typeKeys(() => this.machine.type(text), options);
  }

  /** Presses one key or chord by its Spectrum name, such as "ENTER" or "CAPS+SPACE". */
  press(chord: string, options?: KeyOptions): Promise<void> {
    return this.#typeKeys(() => this.machine.press(chord), options);
  }

  async waitForText(text: string | RegExp, options?: StepOptions): Promise<void> {
    const wanted = text instanceof RegExp ? text : checkText("The text of waitForText, if not a RegExp,", text);
    const what = typeof wanted === "string" ? JSON.stringify(wanted) : String(wanted);
    await this.#wait(what, checkStepOptions(options), { isDone: () => this.screen.shows(wanted) });
  }

  /** Runs until BASIC has a report on the screen. */
  async waitForReport(options?: StepOptions): Promise<Report> {
    await this.#wait("a report", checkStepOptions(options), { isDone: () => this.machine.report });
    return this.machine.report!;
  }

  /** Runs until `test` is true. It is tried first, then after each frame and each `machine.pause()`. */
  waitFor(test: () => boolean, options?: StepOptions): Promise<void>;
  /** `what` is for the message of a time-out. */
  waitFor(test: () => boolean, what?: string, options?: StepOptions): Promise<void>;
  async waitFor(test: () => boolean, what?: string | StepOptions, options?: StepOptions): Promise<void> {
    const isDone = checkType("The test of waitFor", test, "function");
    const checked = checkStepOptions(typeof what === "string" ? options : (what ?? options));
    await this.#wait(typeof what === "string" ? what : "a condition", checked, { isDone: () => isDone() });
  }

  /** Runs until so many frames have ended. The time-out does not apply. */
  async runFrames(count: number, options?: Pick<StepOptions, "signal">): Promise<void> {
    let left = checkCount("The count of runFrames", count);
    const { signal } = checkStepOptions(options);
    if (!signal) checkWhole("The count of runFrames, with no signal to end it,", Math.ceil(count), 0);
    this.machine.board.expectFrames(count);
    const end = this.machine.on("frame", () => left--);
    await this.#wait("", { timeout: Infinity, signal }, { isDone: () => left <= 0, end });
  }

  /** Runs until BASIC gives a report, or the screen has been still for five seconds with no tape or printer going. */
  settle(options?: StepOptions): Promise<void> {
    const { machine } = this;
    const { board } = machine;
    const frames = STILL_SECONDS * frameRate(this.machine.model);
    let shown = machine.screen.bytes();
    let since = board.frame;
    const stop = machine.on("device", () => {
      since = board.frame;
    });
    const isStill = (): boolean => {
      const now = board.displayFile();
      let at = 0;
      while (at < now.length && now[at] === shown[at]) at++;
      if (at < now.length) shown = now.slice();
      if (at < now.length || machine.deck.playing || !machine.typist.idle) since = board.frame;
      return machine.report !== undefined || board.frame - since >= frames;
    };
    return this.waitFor(isStill, "a report or a still screen", options).finally(stop);
  }

  /** The ROM's names and the loaded symbols. Any of them can be given in place of an address. */
  get names(): Names {
    return this.#code.names;
  }

  /** The code that `loadCode` has loaded. */
  get code(): readonly Segment[] {
    return this.#code.segments;
  }

  /** A copy, which cannot be changed: use `setRegisters`. */
  get registers(): Readonly<Registers> {
    return Object.freeze(readRegisters(this.machine.board.cpu));
  }

  /** Reads the symbol file of pasmo or sjasmplus, or the map file of z88dk. */
  async loadSymbols(file: CodeFile): Promise<void> {
    this.names.add(await readSymbols(file));
  }

  /** Puts a binary in memory at an address, or Intel HEX where it says. */
  async loadCode(file: CodeFile, address?: Place): Promise<void> {
    const segments = await readCode(file, address === undefined ? undefined : this.addressOf(address));
    await this.ready();
    this.#code.load(segments);
  }

  addressOf(place: Place): number {
    return this.#code.addressOf(place);
  }

  peek(place: Place): number {
    return this.machine.board.peek(this.addressOf(place));
  }

  /** Two bytes, low first. */
  peekWord(place: Place): number {
    return this.machine.board.peekWord(this.addressOf(place));
  }

  read(place: Place, length: number): Uint8Array {
    return this.machine.board.read(this.addressOf(place), checkWhole("The length of read", length, 0, 0x10000));
  }

  /** Writes a byte, or several, to RAM. A negative one is taken as two's complement. */
  poke(place: Place, value: number | Uint8Array | readonly number[], ...more: number[]): void {
    const given = typeof value === "number" ? [value, ...more] : value;
    const unsigned = (byte: number): number =>
      Number.isInteger(byte) && byte >= -0x80 && byte < 0 ? byte & 0xff : byte;
    const bytes = checkBytes("What is poked", Array.isArray(given) ? given.map(unsigned) : given);
    this.#code.write("What is poked", [{ address: this.addressOf(place), bytes }]);
  }

  /** Sets registers for the next call, or for the program if it is run on. */
  setRegisters(values: RegisterValues): void {
    this.#code.setRegisters(values);
  }

  /**
   * Calls a routine with interrupts off, and runs until it returns. Calls that overlap are made one after another.
   * The registers stay as the routine left them until another kind of step runs the interrupted program again.
   */
  call(routine: Place, registers: RegisterValues = {}, options?: StepOptions): Promise<CallResult> {
    return this.#code.call(routine, registers, options);
  }

  get #code(): CodeRunner {
    this.#codeRunner ??= new CodeRunner({
      machine: this.machine,
      loop: this.#loop,
      timeout: () => this.#timeout,
      ready: (options) => this.#pending && this.ready(options),
      prepare: () => this.#leaveMenu(),
      failure: (message, code) => new TimeoutError(message, this, code),
    });
    return this.#codeRunner;
  }

  /** A 128K's menu has the editor's ROM, bank and stack in place, which is no place to run a user's code. */
  #leaveMenu(): void {
    if (!this.#isAtMenu || !this.#mayLeaveMenu) return;
    this.machine.reset({ usr0: true });
    this.machine.boot();
    this.#note("The machine was put in 48 BASIC with its paging open, as machine code expects.");
  }

  #boot(): void {
    const { machine } = this;
    machine.boot();
    this.#isAtMenu = machine.board.pagedRom() !== machine.rom.basicRom && machine.typist.atEditor;
    const stop = machine.on("input", () => {
      this.#isAtMenu = false;
      stop();
    });
  }

  #note(text: string): void {
    if (!this.#notes.includes(text)) this.#notes.push(text);
  }

  async #typeKeys(queue: () => void, options: KeyOptions | undefined): Promise<void> {
    const { machine } = this;
    const { typist } = machine;
    const { settle = true, ...rest } = checkStepOptions(options);
    if (rest.signal?.aborted) throw rest.signal.reason;
    queue();
    const dropped = this.#keysDropped;
    await this.#wait("the program to take the keys", rest, {
      isDone: () => {
        if (this.#keysDropped === dropped) return settle ? typist.settled : typist.idle;
        throw new JszxError("Typing was cancelled, because another step that was typing failed or was aborted.", {
          code: "cancelled",
        });
      },
      progress: () => typist.keysTaken,
      end: (isDone) => {
        if (isDone || this.#keysDropped !== dropped) return;
        if (!typist.idle) this.#keysDropped++;
        machine.apply({ kind: "cancel-typing" });
      },
    });
  }

  #wait(what: string, options: StepOptions, step: Pick<Step, "isDone" | "progress" | "end">): Promise<void> {
    const { timeout: seconds = this.#timeout, signal } = options;
    const timedOut = (): TimeoutError => {
      const hint = this.deck.listening && this.deck.ended ? " A loader is waiting, and the tape has ended." : "";
      return new TimeoutError(`Timed out after ${seconds} emulated seconds, waiting for ${what}.${hint}`, this);
    };
    return this.#loop.wait({ ...step, seconds, signal, timedOut });
  }

  /** Nobody can be asked in the middle of a step, so the deck gets `playAs`, or its own suggestion. */
  #answerDeck(mustAnswer: boolean): TimeoutError | undefined {
    if (!this.deck.question) return undefined;
    const { kind, text, choices, suggested } = this.deck.question;
    const playAs = this.#playAs?.toLowerCase();
    const named = choices.findIndex((each) => each.toLowerCase() === playAs);
    const choice = named >= 0 ? named : playAs === undefined || kind === "select" ? suggested : undefined;
    if (choice !== undefined) {
      if (kind === "select") this.#note(`The tape offers ${quoted(choices)}; "${choices[choice]}" was taken.`);
      this.deck.answer(choice);
      return undefined;
    }
    const advice = `${text} Name one of ${quoted(choices)} with --play-as.`;
    if (mustAnswer) return new TimeoutError(advice, this, "unanswered");
    this.#note(advice);
    return undefined;
  }
}

function quoted(names: readonly string[]): string {
  return names.map((name) => `"${name}"`).join(", ");
}
