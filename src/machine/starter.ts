import { type Report, readLines, type TapeRoutines } from "../basic-rom/index.ts";
import { JszxError } from "../errors.ts";
import { type Block, fileBlocks, type Tape, type TapeFile } from "../tape/index.ts";
import type { Model } from "../ula/index.ts";
import { programInMemory, restoreUpperMemory, type UpperMemory } from "./basic-memory.ts";
import { type DeckController, isReadingHeader } from "./deck/index.ts";
import type { Program } from "./inputs.ts";
import { canResume, resume, upperMemoryIn } from "./resume-capture.ts";
import type { Typist } from "./typing/index.ts";
import type { Wiring } from "./wiring.ts";

/** A start that is under way. */
export interface Start {
  /** "loading": LOAD is being typed, or is running. "loaded": waiting for its report. "running": RUN is being typed. */
  readonly stage: "loading" | "loaded" | "running";
  /** What to type when the file has loaded, if it does not start by itself. */
  readonly command: string | undefined;
  readonly upperMemory: UpperMemory | undefined;
  /** The index of a memory capture on the tape, which is to be resumed when this frame ends. */
  readonly capture?: number;
  /** The program is not from a tape, so once it is in, a +3 is to load from its disk again. */
  readonly backToDisk?: boolean;
  /** Frames for which nothing has moved it on. */
  readonly stalled: number;
}

const NO_AUTOSTART = 0x8000;
const PATIENCE = 100;
/** Longer than BASIC takes between a header and its data. */
const AT_REST = 10;
/** About where the stack is during a LOAD, on a machine with 48K that has just been reset. */
const STACK = 0xff40;
/** The return addresses of a LOAD lie within so many bytes from there. */
const STACK_DEPTH = 24;
/** CODE that begins no further than this below the stack may run over it on purpose. */
const SELF_STARTER = 1024;
const LOWEST_CLEAR = 24_000;
const CARRY = 1;
/** +3 BASIC's system variable for the drive that LOAD uses. */
const LODDRV = 0x5b79;
const DRIVE_A = 0x41;

/** The index of the file that a name or an index means. With neither, the first program, or else the first file. */
export function chooseFile(
  tape: Tape | undefined,
  wanted: string | number | undefined,
  medium: string = "tape",
): number | undefined {
  if (!tape) throw new JszxError("There is no tape in the deck to load from.");
  const files = tape.files.map((file, index) => ({ ...file, index })).filter((file) => file.header);
  const best = (fits: (file: (typeof files)[number]) => boolean): number | undefined => {
    const fitting = files.filter(fits);
    const ofType = (type: string): (typeof files)[number] | undefined => fitting.find((file) => file.type === type);
    return (ofType("program") ?? ofType("code") ?? fitting[0])?.index;
  };
  if (wanted === undefined) return best(() => true);
  const index =
    typeof wanted === "number"
      ? best((file) => file.index === wanted)
      : (best((file) => file.name === wanted.trimEnd()) ??
        best((file) => file.name.trim().toLowerCase() === wanted.trim().toLowerCase()));
  if (index !== undefined) return index;
  const names = [...new Set(files.map((file) => `"${file.name}"`))];
  const has =
    names.length > 0 ? `${names.slice(0, 20).join(", ")}${names.length > 20 ? " and more" : ""}` : "no named files";
  const what =
    typeof wanted === "number"
      ? `file ${wanted + 1} (index ${wanted}) that BASIC can load`
      : `file named ${JSON.stringify(wanted)}`;
  throw new JszxError(`The ${medium} has no ${what}. It has ${has}.`);
}

export function programBlocks({ bytes, variablesAt, autostart, name = "" }: Program): Block[] {
  const header = { name: name.replace(/[^ -~]/gu, "?").slice(0, 10), parameter1: autostart ?? NO_AUTOSTART };
  return fileBlocks({ ...header, type: "program", parameter2: variablesAt ?? bytes.length }, bytes);
}

function stackOf({ ramBanks }: Model): number {
  return ramBanks.length === 1 ? STACK - 0x8000 : STACK;
}

/** Whether a little CODE lays an address of its own over the stack, as one does that starts itself when LOAD returns. */
export function mayStartItself({ address = 0, length, data }: TapeFile, model: Model): boolean {
  const at = stackOf(model) - address;
  if (model.basic === "ts2068" || at > SELF_STARTER) return false;
  const laid = data.subarray(Math.max(0, at), Math.max(0, at + STACK_DEPTH));
  return laid.some((low, i) => {
    const target = low + 256 * (laid[i + 1] ?? 0);
    return target >= address && target < address + length;
  });
}

/**
 * Whether CODE would run over the stack and crash. Some does so in order to start itself, but that either is only
 * just big enough, or brings its own system variables. The TS2068 keeps its stack out of the way.
 */
function needsClear(file: TapeFile, model: Model): boolean {
  const { address = 0, length } = file;
  const isOverStack = address < stackOf(model) + STACK_DEPTH && address + length > stackOf(model);
  return model.basic !== "ts2068" && address >= LOWEST_CLEAR && isOverStack && !mayStartItself(file, model);
}

function loadCommand(file: TapeFile | undefined, model: Model): string {
  if (file?.type === "code") return `${needsClear(file, model) ? `CLEAR ${file.address! - 1}:` : ""}LOAD ""CODE\n`;
  if (file?.type !== "numbers" && file?.type !== "characters") return 'LOAD ""\n';
  const letter = /^[a-z]/.exec(file.variable ?? "")?.[0] ?? "a";
  return `LOAD "" DATA ${letter}${file.type === "characters" ? "$" : ""}()\n`;
}

function loadWith(upperMemory: UpperMemory | undefined): string {
  return `${upperMemory ? `CLEAR ${upperMemory.ramtop}:` : ""}LOAD ""\n`;
}

/** Some tools write a line that is past the end of the program where they mean none. */
function startsItself({ autostart, data, header }: TapeFile): boolean {
  if (autostart === undefined) return false;
  const program = data.subarray(0, header!.parameter2);
  const { lines, end } = readLines(program);
  return (
    lines.length === 0 ||
    end < program.length ||
    lines.some(({ number, terminated }) => number >= autostart || !terminated)
  );
}

export function runCommand(file: TapeFile | undefined): string | undefined {
  if (file?.type !== "program" || startsItself(file)) return undefined;
  // RUN would clear the variables that were saved with it.
  return file.header!.parameter2 < file.length ? "GO TO 0\n" : "RUN\n";
}

/** Starts a program on a machine that has just been reset, by typing what a person would. */
export class Starter {
  state: Start | undefined;
  readonly #wiring: Wiring;
  readonly #controller: DeckController;
  readonly #typist: Typist;

  constructor(wiring: Wiring, controller: DeckController, typist: Typist) {
    this.#wiring = wiring;
    this.#controller = controller;
    this.#typist = typist;
    const { board, tapeRoutines: routines } = wiring;
    if (routines) wiring.trap(board.romLocation(routines.rom, routines.loadReturn), () => this.#blockEnded(routines));
  }

  /** The commands are still going in. */
  get isTyping(): boolean {
    return this.state !== undefined && !this.#typist.idle;
  }

  /** For a machine that has just been reset: pages 48 BASIC in, so that it starts in place of the 128K's editor. */
  enterUsr0Mode(): void {
    const { board, facts } = this.#wiring;
    const state = board.capture();
    const ports = { ...state.ports, p7ffd: (facts.basicRom & 1) << 4, p1ffd: (facts.basicRom & 2) << 1 };
    board.restore({ ...state, ports });
  }

  load(index: number | undefined): void {
    const controller = this.#controller;
    const { inserted } = controller.motor;
    const file = index === undefined ? undefined : inserted?.tape.files[index];
    // The first file is reached from the very start, since a menu or a jump may come before it.
    controller.windTo(0);
    if (file && index !== 0) inserted!.seekRecord(file.headerRecord!);
    controller.recorder.fresh = 0;
    if (file?.capture) this.#startCapture(file, index!);
    else this.#begin(loadCommand(file, this.#wiring.board.model), runCommand(file), undefined);
  }

  #startCapture(file: TapeFile, index: number): void {
    const controller = this.#controller;
    controller.motor.inserted!.seekRecord((file.dataRecord ?? file.headerRecord!) + 1);
    if (canResume(file, this.#wiring.board.model)) {
      this.state = { stage: "loading", command: undefined, upperMemory: undefined, capture: index, stalled: 0 };
      return;
    }
    // Without BASIC or registers there is nothing to start, and the LOAD ends with the note that nothing came.
    const upperMemory = file.type === "program" ? upperMemoryIn(file.capture!) : undefined;
    if (upperMemory) controller.rush(fileBlocks(file.header!, file.data));
    this.#begin(loadWith(upperMemory), runCommand(file), upperMemory);
  }

  #resumeCapture(index: number): void {
    const file = this.#controller.motor.inserted?.tape.files[index];
    this.state = undefined;
    if (!file?.capture) return;
    resume(this.#wiring.board, file.capture);
    this.#wiring.emit("bypass");
    this.#wiring.emit("loaded");
  }

  loadProgram(blocks: readonly Block[], upperMemory: UpperMemory | undefined): void {
    const controller = this.#controller;
    const { lastProgram } = controller.finder.state;
    const { inserted } = controller.motor;
    // An edited program goes on to load whatever followed the original.
    const next = lastProgram && !lastProgram.own ? inserted?.tape.files[lastProgram.index + 1] : undefined;
    if (next) controller.windTo(next.block);
    controller.rush(blocks);
    this.#begin(loadWith(upperMemory), undefined, upperMemory);
    const hasDisk = this.#wiring.board.devices.get<{ disk: unknown }>("upd765")?.disk !== undefined;
    if (hasDisk) this.state = { ...this.state!, backToDisk: true };
  }

  /** Whether a report is the user's to see, and not just the end of our own LOAD. */
  passesOn(report: Report): boolean {
    const isOk = report.code === "0";
    if (isOk && this.state?.stage === "loading") this.#loaded();
    if (isOk && this.state?.stage === "loaded") this.#run();
    if (isOk && this.state) return false;
    this.state = undefined;
    return true;
  }

  commandRuns(): void {
    if (this.state?.stage === "running") this.state = undefined;
  }

  endFrame(): void {
    if (this.state?.capture !== undefined) this.#resumeCapture(this.state.capture);
    if (!this.state) return;
    if (!this.#wiring.tapeRoutines && this.state.stage === "loading" && this.#seemsLoaded()) {
      this.#loaded();
      if (this.state) this.#run();
      return;
    }
    const { state } = this;
    const { motor, question } = this.#controller;
    const isMoving = !this.#typist.idle || (state.stage === "loading" && (motor.mode !== "stopped" || question));
    const stalled = isMoving ? 0 : state.stalled + 1;
    if (stalled !== state.stalled) this.state = stalled < PATIENCE ? { ...state, stalled } : undefined;
    if (!this.state && state.stage === "loading" && this.#controller.ended) {
      this.#wiring.emit("note", "The tape ended before a program had loaded.");
    }
  }

  /** In a ROM whose tape routines we do not know, the sign is a program in memory and a deck at rest. */
  #seemsLoaded(): boolean {
    return this.state!.stalled >= AT_REST && (programInMemory(this.#wiring.board)?.program.length ?? 0) > 0;
  }

  #run(): void {
    this.#begin(this.state!.command!, undefined, undefined, "running");
  }

  #begin(text: string, command?: string, upperMemory?: UpperMemory, stage: Start["stage"] = "loading"): void {
    this.state = { stage, command, upperMemory, stalled: 0 };
    // +3 BASIC loads from its disk until it is told otherwise. 48 BASIC knows of no disk.
    const { board, facts } = this.#wiring;
    const isDiskFirst = stage === "loading" && board.devices.get("upd765") && board.pagedRom() !== facts.basicRom;
    this.#typist.apply({ kind: "type", text: isDiskFirst ? `LOAD "t:":${text}` : text });
  }

  #blockEnded(routines: TapeRoutines): void {
    const { board } = this.#wiring;
    if (this.state?.stage === "loading" && board.cpu.f & CARRY && !isReadingHeader(board, routines)) this.#loaded();
  }

  #loaded(): void {
    const state = this.state!;
    if (state.backToDisk) this.#wiring.board.poke(LODDRV, DRIVE_A);
    if (state.upperMemory) restoreUpperMemory(this.#wiring.board, state.upperMemory);
    this.state = state.command ? { ...state, stage: "loaded", stalled: 0 } : undefined;
    this.#wiring.emit("loaded");
  }
}
