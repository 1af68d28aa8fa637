import { type Report, readLines, SYSVAR } from "../basic-rom/index.ts";
import { sameBytes } from "../bytes.ts";
import type { Machine } from "../machine/index.ts";
import { type Tape, tapeSeconds } from "../tape/index.ts";
import { frameRate } from "../ula/index.ts";
import { Activity, type Rest, SAMPLE_FRAMES } from "./activity.ts";
import {
  asksToStopTape,
  BestPicture,
  cellsInUse,
  isAllRubbish,
  type Picture,
  showsRubbish,
  takePicture,
} from "./best-picture.ts";
import { type Extension, missingExtension } from "./extensions.ts";
import { onInterfaceCall } from "./interface-calls.ts";
import { LoadLog } from "./load-log.ts";
import { PortLog } from "./port-log.ts";
import { romTargets } from "./rom-calls.ts";
import { hasFailed, type Outcome, RUN_SECONDS, type Trial, type TrialOptions } from "./trial.ts";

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
/** What LOAD prints of a few files fills no more. */
const LOADER_MESSAGE_CELLS: number = 64;
/** One line of "Program:" or "Bytes:" fills fewer. */
const FEWEST_CELLS_OF_A_START: number = 20;
/** A program that has loaded its files again so many times does it in a loop. */
const MOST_REPEATS: number = 20;
const ONLY_128K: RegExp = /\b(only|s[oó]lo|needs?|requires?)\b[a-z ]{0,24}128|128 ?k? (\w+ )?(only|required|needed)/i;
const ERROR_RESTART: number = 8;
/** Where USR is about to leave the ROM. */
const [USR_JUMP, TS2068_USR_JUMP] = [0x34b6, 0x387c];
const UDG_BYTES: number = 21 * 8;
const ALIVE: readonly (Outcome | undefined)[] = ["waiting", "idle", "running"];

/** Runs one program, and watches it. */
class Watch {
  #outcome: Outcome | undefined;
  #report: Report | undefined;
  #isLoaded: boolean = false;
  /** Frames since the tape last moved, and the screen as it was then. */
  #settled: number = 0;
  #loadedScreen: Uint8Array | undefined;
  #loadedRamtop: number | undefined;
  /** The screen as it was at the first USR since then. What BASIC had printed says nothing for the code. */
  #screenAtUsr: Uint8Array | undefined;
  #listenedFor: number = 0;
  /** The byte after the last RST 8 in machine code. */
  #hook: number | undefined;
  /** An interface that its machine code has called. */
  #called: Extension | undefined;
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
    const usrJump: number = machine.rom.dialect === "ts2068" ? TS2068_USR_JUMP : USR_JUMP;
    this.#removers = [
      ...this.#loads.removers,
      machine.on("loaded", () => this.#programLoaded()),
      machine.on("report", (report) => {
        if (!this.#outcome) this.#report = report;
        end("report");
      }),
      // A call that no interface answers may stray anywhere, and what it meets there says nothing of the program.
      machine.on("note", (text) => void (this.#called || this.#notes.includes(text) || this.#notes.push(text))),
      machine.on("side", () => {
        this.#reached = Number.POSITIVE_INFINITY;
      }),
      machine.on("bypass", () => {
        this.#tapeMoved();
        this.#loadedScreen = machine.screen.bytes();
        this.#loadedRamtop = board.peekWord(SYSVAR.RAMTOP);
        if (this.#isLoaded) this.#pictures?.consider(true);
      }),
      machine.trap(board.romLocation(machine.rom.basicRom, ERROR_RESTART), () => {
        const caller: number = board.peekWord(board.cpu.sp);
        if (caller > SYSVAR.P_RAMT) this.#hook = board.peek(caller);
      }),
      machine.trap(board.romLocation(machine.rom.basicRom, usrJump), () => {
        this.#screenAtUsr ??= machine.screen.bytes();
      }),
      ...onInterfaceCall(machine, (missing) => {
        this.#called ??= missing;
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
      this.#pictures?.consider(true);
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
      if (this.#loads.repeats >= MOST_REPEATS) this.#outcome ??= "running";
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
    this.#loadedScreen = this.#screenAtUsr = undefined;
    this.#activity.restart();
  }

  #sample(): Outcome | undefined {
    const machine: Machine = this.#machine;
    const { deck } = machine;
    const activity: Activity = this.#activity;
    if (!this.#isLoaded) return "unloaded";
    if (deck.question) return "asking";
    this.#ports.sample();
    if (this.#ports.hasReadJoystick()) activity.noteInput();
    const framesLeft: number = (this.#options.seconds ?? RUN_SECONDS) * this.#frameRate - this.#settled;
    const rest: Rest | undefined = activity.sample(framesLeft);
    // A key loop that reads until two readings agree hears the tape too, but a loader has to keep interrupts off.
    const isLoading: boolean = deck.listening && !machine.board.cpu.iff1;
    this.#listenedFor = isLoading ? this.#listenedFor + SAMPLE_FRAMES / this.#frameRate : 0;
    if (this.#listenedFor > 0 && framesLeft > 0) return this.#listenedFor < STARVED_SECONDS ? undefined : "starved";
    if (rest === "prompt" && machine.program()?.program.length === 0) return this.#keepsCode() ? "prompt" : "cleared";
    if ((rest === "stopped" || rest === "hung") && this.#showsRubbish()) return "rubbish";
    const isSettledInCode: boolean = activity.inCodeFor >= CODE_SECONDS && activity.deafFor === 0;
    if (isSettledInCode && this.#showsRubbish() && isAllRubbish(machine)) return "rubbish";
    if (rest) return rest;
    if (framesLeft <= 0) return this.#afterFullTime();
    if (activity.isCircling) return "running";
    // A protected loader may decrypt itself for a long time before it shows anything, or reads on.
    return isSettledInCode && cellsInUse(machine) >= FEWEST_CELLS_OF_A_START ? "running" : undefined;
  }

  /** Whether NEW has left machine code from the tape safe above RAMTOP, as a toolkit's loader arranges. */
  #keepsCode(): boolean {
    const { board } = this.#machine;
    const ramtop: number = board.peekWord(SYSVAR.RAMTOP);
    return ramtop === this.#loadedRamtop && ramtop < board.peekWord(SYSVAR.P_RAMT) - UDG_BYTES;
  }

  /** A program may work for long with interrupts off, but then it has something to show or to play. */
  #afterFullTime(): Outcome {
    const machine: Machine = this.#machine;
    const { deafFor, hasSounded } = this.#activity;
    if (deafFor >= CODE_SECONDS && this.#showsRubbish()) return "rubbish";
    const isSilent: boolean = !hasSounded && !this.#ports.uses.has("AY sound");
    const hasNothingToShow: boolean = !this.#hasDrawn() && cellsInUse(machine) < LOADER_MESSAGE_CELLS;
    return deafFor >= RUN_SECONDS - CODE_SECONDS && isSilent && hasNothingToShow ? "hung" : "running";
  }

  /** ULAplus gives every value of a colour byte a meaning. */
  #showsRubbish(): boolean {
    return !this.#ports.hasPalette && showsRubbish(this.#machine);
  }

  #hasDrawn(): boolean {
    const before: Uint8Array | undefined = this.#screenAtUsr ?? this.#loadedScreen;
    return before !== undefined && !sameBytes(before, this.#machine.board.displayFile());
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
      isBlank: cellsInUse(machine) === 0 || this.#showsRubbish(),
      hasDrawn: this.#hasDrawn(),
      hardware: [...this.#ports.hardware],
      uses: [...this.#ports.uses, ...(this.#activity.hasRunCode || hasOwnLoader ? (["machine code"] as const) : [])],
      needsUsr0: this.#ports.needsUsr0,
      asksFor128K: ONLY_128K.test(machine.screen.text().replace(/\s+/g, " ")),
      romTargets: romTargets(board.read(codeStart, 0x10000 - codeStart)),
      reached: this.#reached ?? (deck.progress > 0 ? deck.block : deck.block - 1),
      ...{ loaded, asked, wanted, standInFor, hasOwnLoader },
      notes: this.#notes,
    };
    const isStuck: boolean = hasFailed(trial) || outcome === "starved" || outcome === "asking";
    const { screenMode, computer } = this.#ports;
    const missing: Extension | undefined = isStuck ? missingExtension(place, this.#report) : undefined;
    // Without one the call runs through the ROM's character set, and only by luck does the program go on.
    if (this.#called && outcome !== "running") return { ...trial, missing: this.#called };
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
