import {
  badArgument,
  checkBytes,
  checkChoice,
  checkChoices,
  checkCount,
  checkText,
  checkType,
  checkWhole,
} from "../arguments.ts";
import type { Report, RomFacts } from "../basic-rom/index.ts";
import { JszxError } from "../errors.ts";
import { type SnapshotFormat, writeSnapshot } from "../snapshot/index.ts";
import {
  ADD_ON_IDS,
  type AddOnId,
  Board,
  DEFAULT_MODEL,
  type JoystickInput,
  KEY_ROWS,
  type Key,
  type Model,
  type ModelId,
  type MouseButtons,
  type MouseInput,
  type Printer,
  type Printout,
  powerOnState,
  SoundRenderer,
} from "../ula/index.ts";
import { programInMemory } from "./basic-memory.ts";
import { Deck } from "./deck/index.ts";
import { EVENT_NAMES, type MachineEvents } from "./events.ts";
import { checkInput, type Input, type Program } from "./inputs.ts";
import { type Driver, MachineLoop, type RunEnd } from "./machine-loop.ts";
import { migrateState } from "./migrations.ts";
import type { PaperPicture } from "./printout/index.ts";
import { type RegisterValues, registerChanges } from "./register-names.ts";
import { type RomSet, romSet } from "./roms.ts";
import { Screen } from "./screen.ts";
import { chooseFile } from "./starter.ts";
import type { MachineState } from "./state.ts";
import { writeStateFile } from "./state-file.ts";
import type { Typist } from "./typing/index.ts";

export interface MachineOptions {
  /** The user's own ROMs, in paging order. One image may hold them all. */
  roms?: readonly Uint8Array[];
  /** An issue 2 board, which a few early games need. */
  issue2?: boolean;
  /** A warm ULA, whose picture comes one T-state later. */
  lateTiming?: boolean;
  /** False runs the interpreter alone; "eager" translates code the first time that it runs. */
  translate?: boolean | "eager";
}

export const loadPrintout = (): Promise<typeof import("./printout/index.ts")> => import("./printout/index.ts");

/** Every ROM that we know of is waiting for a key well before this. */
const LONGEST_BOOT = 250;
const KEYS: readonly Key[] = KEY_ROWS.flat();
const JOYSTICK_INPUTS: readonly JoystickInput[] = ["up", "down", "left", "right", "fire"];
const MOUSE_BUTTONS: readonly (keyof MouseButtons)[] = ["left", "right", "middle"];

/** A Spectrum with its deck and a typist. It is synchronous and deterministic, and runs only when it is told to. */
export class Machine {
  readonly model: Model;
  /** The hardware, for reading. A change made here is no `input`, so a recording would miss it. */
  readonly board: Board;
  readonly rom: RomFacts;
  readonly screen: Screen;
  readonly deck: Deck;
  readonly typist: Typist;
  readonly #loop: MachineLoop;
  readonly #translate: MachineOptions["translate"];

  private constructor(model: ModelId, roms: RomSet, translate: MachineOptions["translate"]) {
    this.board = new Board(model, roms.images, { translate, autoAttach: true });
    this.#loop = new MachineLoop(this.board, roms);
    this.#translate = translate;
    this.model = this.board.model;
    this.rom = roms.facts;
    this.screen = new Screen(this.board, roms.images[roms.facts.basicRom]!);
    this.deck = new Deck(this.#loop.deck, (input) => this.apply(input));
    this.typist = this.#loop.typist;
  }

  /** A machine that has just been switched on. */
  static async create(model: ModelId = DEFAULT_MODEL, options: MachineOptions = {}): Promise<Machine> {
    const machine = new Machine(model, await romSet(model, options.roms), options.translate);
    const { issue2 = false, lateTiming = false } = options;
    if (issue2 || lateTiming) machine.board.restore({ ...powerOnState(model), issue2, lateTiming });
    return machine;
  }

  /** Another machine in the same state, with none of this one's listeners and traps. */
  clone(): Machine {
    const machine = new Machine(this.model.id, this.#loop.romSet, this.#translate);
    machine.restore(this.capture());
    return machine;
  }

  /** BASIC's last report, until a key is typed or another command runs. */
  get report(): Report | undefined {
    return this.#loop.report;
  }

  /** `load` or `loadProgram` has not yet got its program going. */
  get starting(): boolean {
    return this.#loop.starter.state !== undefined;
  }

  /** Nobody would want to watch this at its own pace: a host should run flat out, without sound, while it is true. */
  get hurry(): boolean {
    const { starter, deck, typist } = this.#loop;
    return starter.isTyping || deck.hurried || typist.hurried;
  }

  /** The add-ons that are attached now. */
  get addOns(): AddOnId[] {
    return ADD_ON_IDS.filter((id) => this.board.devices.get(id));
  }

  /** What has been printed. It outlasts a reset, and is part of the machine's state. */
  get printout(): Printout {
    return this.board.devices.get<Printer>("printer")?.printout ?? { dots: new Uint8Array(), sent: new Uint8Array() };
  }

  /** Runs to the end of the frame, or to a T-state within it. */
  run(until?: number): RunEnd {
    // A host may work out a T-state that has already passed.
    if (until !== undefined) checkCount("The T-state of run", Math.max(until, 0));
    return this.#loop.run(until);
  }

  /** Runs one instruction, one cycle of a HALT or one acknowledge of an interrupt. */
  step(): RunEnd {
    return this.#loop.run(this.board.tstate + 1);
  }

  /** Runs until so many frames have ended, or `pause` is called. */
  runFrames(count: number): void {
    const loop = this.#loop;
    this.board.expectFrames(checkCount("The count of runFrames", count));
    for (let left = count; left > 0; ) {
      if (loop.run() === "frame") left--;
      if (loop.pauseWanted) return;
    }
  }

  /** Runs until the ROM waits for a key. */
  boot(): void {
    const remove = this.#loop.trapAll(this.rom.keyWait, () => this.pause());
    this.runFrames(LONGEST_BOOT);
    remove();
  }

  /** For a listener or a trap: ends the run that called it, before the next instruction. */
  pause(): void {
    this.#loop.pauseWanted = true;
  }

  /** Calls `handler` before the instruction at one of the board's locations. Gives the function that stops that. */
  trap(location: number, handler: () => void): () => void {
    return this.#loop.trap(
      checkWhole("The location of trap", location, 0),
      checkType("The handler of trap", handler, "function"),
    );
  }

  /** Puts `driver` round every run of the board, outside any earlier one. Gives the function that removes it. */
  intercept(driver: Driver): () => void {
    return this.#loop.intercept(checkType("The driver of intercept", driver, "function"));
  }

  /** Does some work with no events, as when the past is run again, and then announces one "restore". */
  quietly(work: () => void): void {
    this.#loop.quietly(checkType("The work of quietly", work, "function"));
  }

  /** Listens for an event. Gives the function that stops listening. */
  on<Name extends keyof MachineEvents>(name: Name, listener: (...values: MachineEvents[Name]) => void): () => void {
    if (!EVENT_NAMES.includes(name)) throw badArgument("The event of on", `one of ${EVENT_NAMES.join(", ")}`, name);
    checkType("The listener of on", listener, "function");
    return this.#loop.events.on(name, listener);
  }

  /** Gives `listener` each frame's sound, in a buffer that the next frame overwrites. */
  onSound(sampleRate: number, listener: (samples: Float32Array) => void): () => void {
    checkType("The listener of onSound", listener, "function");
    const renderer = new SoundRenderer(this.model, checkCount("The sample rate of onSound", sampleRate));
    const sync = (): void => renderer.sync(this.board.capture());
    sync();
    const stopSyncing = this.on("restore", sync);
    const stopRendering = this.on("frame", () => listener(renderer.render(this.board.lastFrame)));
    return (): void => {
      stopSyncing();
      stopRendering();
    };
  }

  /** The one way in from outside. The methods below are shorthand for it. */
  apply(input: Input): void {
    checkInput(input);
    this.#loop.emit("input", input);
    this.#loop.apply(input);
  }

  /** Queues text, to be typed as frames run. Keywords are spelt out, and "\n" is ENTER. */
  type(text: string): void {
    this.apply({ kind: "type", text: checkText("The text to type", text) });
  }

  /** Queues one key or chord, such as "ENTER" or "CAPS+SPACE". */
  press(chord: string): void {
    this.apply({ kind: "press", chord: checkText("The key to press", chord) });
  }

  /** Holds these keys down until the next call. */
  setKeys(keys: Iterable<Key>): void {
    this.apply({ kind: "keys", keys: checkChoices("keys of setKeys", keys, KEYS) });
  }

  setJoystick(inputs: Iterable<JoystickInput>, stick: 0 | 1 = 0): void {
    checkWhole("The stick of setJoystick", stick, 0, 1);
    this.apply({ kind: "joystick", inputs: checkChoices("inputs of setJoystick", inputs, JOYSTICK_INPUTS), stick });
  }

  /** Plugs a Kempston joystick interface in, or takes it out. */
  setKempston(attached: boolean): void {
    this.apply({ kind: "kempston", attached });
  }

  /** Plugs an add-on in, or keeps it out. With "auto", as at first, it is plugged in when a program asks for it. */
  attach(device: AddOnId, attached: boolean | "auto" = true): void {
    if (attached !== "auto") checkType('Unless it is "auto", the second argument of attach', attached, "boolean");
    this.apply({ kind: "attach", device, attached });
  }

  /** Moves the Kempston mouse, in pixels to the right and downwards, and holds these buttons until the next call. */
  moveMouse(dx: number, dy: number, buttons: MouseButtons = {}): void {
    for (const pixels of [dx, dy]) {
      if (!Number.isFinite(pixels)) throw badArgument("Each distance of moveMouse", "a number of pixels", pixels);
    }
    const held = Object.entries(checkType("The buttons of moveMouse", buttons, "object")).filter(
      ([, isHeld]) => isHeld,
    );
    const input: MouseInput = { dx, dy };
    for (const [name] of held) input[checkChoice("Each button of moveMouse", name, MOUSE_BUTTONS)] = true;
    this.apply({ kind: "device", device: "mouse", input });
  }

  /** The printout as text. Dots that are none of the ROM's characters are "▒". */
  async printedText(printout: Printout = this.printout): Promise<string> {
    return (await loadPrintout()).printoutText(printout);
  }

  /** The printout as a picture, 256 dots wide. */
  async printedPicture(printout: Printout = this.printout): Promise<PaperPicture> {
    return (await loadPrintout()).printoutPicture(printout);
  }

  /** Empties `printout`. */
  tearOffPaper(): void {
    this.apply({ kind: "device", device: "printer", input: "tear-off" });
  }

  poke(address: number, value: number | Uint8Array): void {
    const bytes = typeof value === "number" ? Uint8Array.of(value) : checkBytes("What is poked", value).slice();
    if (!Number.isInteger(address) || address < 0 || address + bytes.length > 0x10000) {
      throw new JszxError(`Cannot poke at ${address}: addresses run from 0 to 65535.`);
    }
    if (typeof value === "number" && value !== bytes[0])
      throw new JszxError(`Cannot poke ${value}: a byte is 0 to 255.`);
    this.apply({ kind: "poke", address, bytes });
  }

  setRegisters(values: RegisterValues): void {
    this.apply({ kind: "registers", values: registerChanges(this.board.cpu, values) });
  }

  /** Switches off and on again. The tapes stay as they are. `usr0` starts a 128K in 48 BASIC, with paging open. */
  reset(options: { usr0?: boolean } = {}): void {
    const { usr0 } = checkType("The options of reset", options, "object");
    this.apply({ kind: "reset", ...(usr0 && { usr0 }) });
  }

  /** Resets, and as frames run types what it takes to load and start a file of the tape: by default its first program. */
  load(file?: string | number, { usr0 }: { usr0?: boolean } = {}): void {
    this.apply({ kind: "load", file: chooseFile(this.deck.tape, file), ...(usr0 && { usr0 }) });
  }

  /** Resets, and as frames run has the ROM load a program that is on neither tape. */
  loadProgram(program: Program): void {
    this.apply({
      kind: "load-program",
      program: { ...program, bytes: checkBytes("The bytes of loadProgram", program?.bytes).slice() },
    });
  }

  /** The lines and the variables of the BASIC program in memory; undefined if BASIC is not in charge of memory. */
  program(): { program: Uint8Array; variables: Uint8Array } | undefined {
    return programInMemory(this.board);
  }

  capture(): MachineState {
    return this.#loop.capture();
  }

  /** Goes back, or forward, to a state that was captured from a machine of the same model and ROMs. */
  restore(state: MachineState): void {
    if (typeof state === "string" || ArrayBuffer.isView(state)) {
      throw badArgument("The state of restore", "what capture gave (Spectrum.open takes a file's bytes)", state);
    }
    this.#loop.restore(migrateState(state));
  }

  /** The machine as a file. "szx" and our own "jszx" also keep the tapes, and so can resume in the middle of a load. */
  snapshot(wanted: SnapshotFormat | "jszx"): Uint8Array {
    const format = checkChoice("The format of snapshot", wanted, ["sna", "z80", "szx", "jszx"]);
    const state = this.capture();
    if (format === "jszx") return writeStateFile(state);
    const { board, ...rest } = state;
    return writeSnapshot(board, format, format === "szx" ? { attachment: writeStateFile(rest) } : {});
  }
}
