import { type Report, readLines, SYSVAR } from "../basic-rom/index.ts";
import { sameBytes } from "../bytes.ts";
import { type FileRequest, Machine, type MachineState, type Side } from "../machine/index.ts";
import { type Tape, type TapeFile, tapeSeconds } from "../tape/index.ts";
import { frameRate, type ModelId } from "../ula/index.ts";
import { Activity, type Rest, SAMPLE_FRAMES } from "./activity.ts";
import { asksToStopTape, BestPicture, cellsInUse, type Picture, showsRubbish, takePicture } from "./best-picture.ts";
import type { ModelChoice } from "./choice.ts";
import { type Extension, missingExtension } from "./extensions.ts";
import { LoadLog } from "./load-log.ts";
import { PortLog } from "./port-log.ts";
import type { Hardware, Use } from "./ports.ts";
import { romTargets } from "./rom-calls.ts";

/** One of a tape's files, to be started. */
export interface Subject {
  readonly tape: Tape;
  readonly file: number;
  /** The title's other tapes, in the order that they would be asked for. */
  readonly sides?: readonly Side[];
}

export interface TrialOptions {
  /** The most emulated seconds for which the program runs once its loading is done. */
  readonly seconds?: number;
  readonly picture?: boolean;
  /** Typed when the trial is over, for the sake of the picture. */
  readonly keys?: string;
  /** Keys are pressed whenever the program waits for one, until it has loaded this file. */
  readonly pressUntil?: TapeFile;
}

/**
 * - "running": it was still busy when the watch ended.
 * - "report": BASIC gave one.
 * - "reset": the ROM was started from its first instruction.
 * - "cleared": the program is gone, as after NEW, and BASIC waits for a command.
 * - "rubbish": the screen is full of what is no picture, and the program has stopped reading the keyboard.
 * - "starved": it waits for more than the tape has.
 * - "asking": it waits for one of several files, and only a person can say which.
 * - "unfinished": it was still loading when the tape had had time to play twice.
 * - "unloaded": its own block never came in.
 */
export type Outcome =
  Rest | "running" | "report" | "reset" | "cleared" | "rubbish" | "starved" | "asking" | "unfinished" | "unloaded";

/** How a program fared when it was loaded and left alone. */
export interface Trial {
  readonly model: ModelId;
  readonly outcome: Outcome;
  readonly report?: Report;
  /** Emulated seconds since the tape last moved. */
  readonly seconds: number;
  /** Whether it still reads the keyboard, as a crashed machine mostly does not. */
  readonly attentive: boolean;
  /** Nothing is on the screen at the end, or nothing that is a picture. */
  readonly isBlank: boolean;
  /** It has changed the screen since the tape last moved. */
  readonly hasDrawn: boolean;
  /** What it failed for want of, or cannot be seen without. */
  readonly missing?: Extension;
  readonly hardware: readonly Hardware[];
  readonly uses: readonly Use[];
  readonly needsUsr0: boolean;
  /** The addresses in the ROM that the machine code in memory seems to call. */
  readonly romTargets: ReadonlySet<number>;
  /** The last block of the subject's tape of which anything has been played. */
  readonly reached: number;
  readonly loaded: ReadonlySet<TapeFile>;
  /** Those of `loaded` that BASIC asked for. */
  readonly asked: ReadonlySet<TapeFile>;
  readonly wanted?: FileRequest;
  readonly standInFor?: FileRequest;
  readonly hasOwnLoader: boolean;
  readonly notes: readonly string[];
  readonly picture?: Picture;
  readonly udgs?: Uint8Array;
}

/** The code of the report "Tape loading error". */
export const TAPE_ERROR: string = "R";
export const RUN_SECONDS: number = 30;
/** Machine code that reads the keyboard and never goes back to BASIC has no error to give. */
const CODE_SECONDS: number = 6;
/** A loader that has listened to a stopped tape for so long is waiting for good. */
const STARVED_SECONDS: number = 3;
/** A tape that loops may never end. */
const LONGEST_LOAD_SECONDS: number = 3600;
/** For booting, typing, and what a loader does between blocks. */
const SPARE_SECONDS: number = 120;
/** For a program to answer the keys that are typed for a picture. */
const ANSWER_SECONDS: number = 3;
/** What gets most programs past a page of instructions or a question. */
const LIKELY_KEYS: readonly string[] = ["ENTER", "ENTER", "Y", "ENTER", "1", "ENTER", "N", "ENTER", "L", "0"];
const ERROR_RESTART: number = 8;
const UDG_BYTES: number = 21 * 8;
const ALIVE: readonly (Outcome | undefined)[] = ["waiting", "idle", "running"];
const CRASHES: readonly Outcome[] = ["reset", "wild", "hung", "rubbish"];

/** One scratch machine of each model serves every trial, so that code which it has translated is kept. */
const scratch: Map<ModelId, Promise<[machine: Machine, switchedOn: MachineState]>> = new Map();

function scratchMachine(model: ModelId): Promise<[Machine, MachineState]> {
  const entry: Promise<[Machine, MachineState]> =
    scratch.get(model) ?? Machine.create(model).then((machine) => [machine, machine.capture()]);
  scratch.set(model, entry);
  // On a page the ROMs come over the network, and the next try may work.
  entry.catch(() => scratch.delete(model));
  return entry;
}

export function hasCrashed({ outcome, hasDrawn, report }: Trial): boolean {
  // BASIC has no such report: RST 8 was run by chance, or its variables are spoilt.
  if (report) return !/^[0-9A-Ra-z]$/.test(report.code);
  return CRASHES.includes(outcome) || (outcome === "stopped" && !hasDrawn);
}

export function hasFailed(trial: Trial): boolean {
  return hasCrashed(trial) || trial.outcome === "unloaded" || trial.report?.isError === true;
}

/** Runs one program, and watches it. */
class Watch {
  #outcome: Outcome | undefined;
  #report: Report | undefined;
  #isLoaded: boolean = false;
  /** Frames since the tape last moved, and the screen as it was then. */
  #settled: number = 0;
  #loadedScreen: Uint8Array | undefined;
  #listenedFor: number = 0;
  /** The byte after the last RST 8 in machine code. */
  #hook: number | undefined;
  #reached: number | undefined;
  readonly #keysLeft: string[] = [...LIKELY_KEYS];
  readonly #notes: string[] = [];
  readonly #removers: (() => void)[];
  readonly #activity: Activity;
  readonly #loads: LoadLog;
  readonly #ports: PortLog;
  readonly #pictures: BestPicture | undefined;
  readonly #machine: Machine;
  readonly #options: TrialOptions;
  readonly #frameRate: number;

  constructor(machine: Machine, options: TrialOptions) {
    const { board } = machine;
    this.#machine = machine;
    this.#options = options;
    this.#frameRate = frameRate(machine.model);
    this.#activity = new Activity(machine);
    this.#ports = new PortLog(board);
    this.#loads = new LoadLog(machine, () => this.#ports.basicLoads());
    this.#pictures = options.picture ? new BestPicture(machine) : undefined;
    const end = (outcome: Outcome): void => {
      if (!this.#outcome) machine.pause();
      this.#outcome ??= outcome;
    };
    this.#removers = [
      ...this.#loads.removers,
      machine.on("loaded", () => this.#programLoaded()),
      machine.on("report", (report) => {
        if (!this.#outcome) this.#report = report;
        end("report");
      }),
      machine.on("note", (text) => void this.#notes.push(text)),
      machine.on("side", () => {
        this.#reached = Number.POSITIVE_INFINITY;
      }),
      machine.on("bypass", () => {
        this.#tapeMoved();
        this.#loadedScreen = machine.screen.bytes();
        if (this.#isLoaded) this.#pictures?.consider(true);
      }),
      machine.trap(board.romLocation(machine.rom.basicRom, ERROR_RESTART), () => {
        const caller: number = board.peekWord(board.cpu.sp);
        if (caller > SYSVAR.P_RAMT) this.#hook = board.peek(caller);
      }),
      ...[...new Set([0, machine.rom.basicRom])].map((rom) =>
        machine.trap(board.romLocation(rom, 0), () => this.#isLoaded && end("reset")),
      ),
    ];
  }

  stop(): void {
    for (const remove of this.#removers.splice(0)) remove();
  }

  /** `length` is the seconds that its tapes take to play. */
  run(length: number): Trial {
    const machine: Machine = this.#machine;
    const patience: number = Math.min(2 * length + SPARE_SECONDS, LONGEST_LOAD_SECONDS) * this.#frameRate;
    // A cartridge begins at the ROM's first instruction, and that is no reset.
    if (!machine.starting) {
      machine.step();
      this.#programLoaded();
    }
    for (let frame = 1; !this.#outcome; frame++) {
      machine.runFrames(1);
      if (machine.deck.question?.kind === "select") machine.deck.answer(0);
      this.#loads.frameEnded();
      this.#activity.frameEnded();
      if (machine.starting || machine.deck.playing) this.#tapeMoved();
      else if (this.#settled++ === 0) this.#loadedScreen ??= machine.screen.bytes();
      if (frame % SAMPLE_FRAMES === 0 && this.#isLoaded && !this.#outcome) this.#pictures?.consider();
      if (this.#settled > 0 && this.#settled % SAMPLE_FRAMES === 0) this.#outcome ??= this.#pressOn(this.#sample());
      if (frame > patience) this.#outcome ??= "unfinished";
    }
    const result: Trial = this.#result(this.#outcome);
    this.stop();
    return this.#pictures ? { ...result, ...this.#picture(result, this.#pictures) } : result;
  }

  #programLoaded(): void {
    this.#isLoaded = true;
    this.#removers.push(...this.#ports.start());
  }

  #tapeMoved(): void {
    this.#settled = this.#listenedFor = 0;
    this.#loadedScreen = undefined;
    this.#activity.restart();
  }

  #sample(): Outcome | undefined {
    const machine: Machine = this.#machine;
    const { deck } = machine;
    const activity: Activity = this.#activity;
    if (!this.#isLoaded) return "unloaded";
    if (deck.question) return "asking";
    this.#ports.sample();
    const framesLeft: number = (this.#options.seconds ?? RUN_SECONDS) * this.#frameRate - this.#settled;
    const rest: Rest | undefined = activity.sample(framesLeft);
    this.#listenedFor = deck.listening ? this.#listenedFor + SAMPLE_FRAMES / this.#frameRate : 0;
    if (this.#listenedFor > 0 && framesLeft > 0) return this.#listenedFor < STARVED_SECONDS ? undefined : "starved";
    if (rest === "prompt" && machine.program()?.program.length === 0) return "cleared";
    if ((rest === "stopped" || rest === "hung") && showsRubbish(machine)) return "rubbish";
    if (rest) return rest;
    if (framesLeft <= 0) return activity.deafFor >= CODE_SECONDS && showsRubbish(machine) ? "rubbish" : "running";
    return activity.inCodeFor >= CODE_SECONDS && activity.deafFor === 0 ? "running" : undefined;
  }

  /** Lets the trial go on with a key, if it is to reach a later part of its title. */
  #pressOn(outcome: Outcome | undefined): Outcome | undefined {
    const { pressUntil } = this.#options;
    const isHeldUp: boolean = ALIVE.includes(outcome);
    if (!pressUntil || !isHeldUp || this.#loads.files.has(pressUntil) || this.#keysLeft.length === 0) return outcome;
    this.#machine.apply({ kind: "cancel-typing" });
    this.#machine.press(this.#keysLeft.shift()!);
    this.#tapeMoved();
    return undefined;
  }

  #result(outcome: Outcome): Trial {
    const machine: Machine = this.#machine;
    const { board, deck } = machine;
    const { files: loaded, asked, wanted, standInFor, hasOwnLoader } = this.#loads;
    const program: Uint8Array | undefined = machine.program()?.program;
    // Text is full of bytes that look like calls, so the search begins after BASIC, if that is still there.
    const codeStart: number = program ? board.peekWord(SYSVAR.STKEND) : SYSVAR.P_RAMT;
    const place = {
      lines: readLines(program ?? new Uint8Array()).lines,
      line: this.#report?.line ?? board.peekWord(SYSVAR.PPC),
      statement: board.peek(SYSVAR.SUBPPC),
      hook: this.#hook,
    };
    const trial: Trial = {
      model: machine.model.id,
      outcome,
      report: this.#report,
      seconds: this.#settled / this.#frameRate,
      attentive: this.#activity.deafFor < 2,
      isBlank: cellsInUse(machine) === 0 || showsRubbish(machine),
      hasDrawn: !sameBytes(this.#loadedScreen ?? board.displayFile(), board.displayFile()),
      hardware: [...this.#ports.hardware],
      uses: [...this.#ports.uses, ...(this.#activity.hasRunCode || hasOwnLoader ? (["machine code"] as const) : [])],
      needsUsr0: this.#ports.needsUsr0,
      romTargets: romTargets(board.read(codeStart, 0x10000 - codeStart)),
      reached: this.#reached ?? (deck.progress > 0 ? deck.block : deck.block - 1),
      ...{ loaded, asked, wanted, standInFor, hasOwnLoader },
      notes: this.#notes,
    };
    const isStuck: boolean = hasFailed(trial) || outcome === "starved" || outcome === "asking";
    const { screenMode, computer } = this.#ports;
    const missing: Extension | undefined = isStuck ? missingExtension(place, this.#report) : undefined;
    return { ...trial, missing: missing ?? screenMode ?? (hasFailed(trial) ? computer : undefined) };
  }

  /** The machine may be run on for this, since the verdict has been reached. */
  #picture(trial: Trial, pictures: BestPicture): Pick<Trial, "picture" | "udgs"> {
    const machine: Machine = this.#machine;
    const { keys } = this.#options;
    const udgs: Uint8Array = machine.board.read(machine.board.peekWord(SYSVAR.UDG), UDG_BYTES);
    // A report is on the screen only when the beam has been over it.
    if (trial.report) machine.runFrames(2);
    if (trial.report?.isError) return { picture: takePicture(machine), udgs };
    const picture: Picture = pictures.choose(trial.outcome === "reset");
    const isHeldUp: boolean =
      ALIVE.includes(trial.outcome) && trial.outcome !== "running" && (trial.isBlank || asksToStopTape(machine));
    if (keys ? hasFailed(trial) : !isHeldUp) return { picture, udgs };
    machine.type(keys || "\n");
    const frames: number = Math.ceil(ANSWER_SECONDS * this.#frameRate);
    for (let waits = 0; waits < RUN_SECONDS / ANSWER_SECONDS && !machine.typist.idle; waits++)
      machine.runFrames(frames);
    machine.runFrames(frames);
    if (keys) return { picture: takePicture(machine), udgs };
    const isAnswered: boolean = !machine.report && machine.program()?.program.length !== 0 && !showsRubbish(machine);
    return { picture: isAnswered ? pictures.choose() : picture, udgs };
  }
}

/** Runs a machine whose program has been started, or is being started, and says how it fared. */
export function watchMachine(machine: Machine, options: TrialOptions, tapes: readonly Tape[]): Trial {
  const watch: Watch = new Watch(machine, options);
  try {
    return watch.run(tapes.reduce((total, tape) => total + tapeSeconds(tape), 0));
  } finally {
    watch.stop();
  }
}

/** Loads one of a tape's files on a machine that nobody sees, and lets it run. */
export async function runTrial(
  { tape, file, sides = [] }: Subject,
  { model, usr0 }: Omit<ModelChoice, "reason">,
  options: TrialOptions = {},
): Promise<Trial> {
  const [machine, switchedOn] = await scratchMachine(model);
  const all: Side[] = [{ name: "its first tape", tape }, ...sides];
  try {
    machine.deck.insertSides(all);
    machine.load(file, { usr0 });
    return watchMachine(
      machine,
      options,
      all.map((side) => side.tape),
    );
  } finally {
    // This also lets go of the tape.
    machine.restore(switchedOn);
  }
}
