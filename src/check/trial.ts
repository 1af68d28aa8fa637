import type { Report } from "../basic-rom/index.ts";
import { Machine, type MachineState } from "../machine/index.ts";
import { type Tape, type TapeFile, tapeSeconds } from "../tape/index.ts";
import { frameRate, type ModelId } from "../ula/index.ts";
import { type Hardware, hardwareAt } from "./ports.ts";

export interface Picture {
  readonly width: number;
  readonly height: number;
  /** RGBA. */
  readonly pixels: Uint8ClampedArray;
}

export interface TrialOptions {
  /** Emulated seconds for which the program runs once its loading is done. */
  readonly seconds?: number;
  /** Emulated seconds after which we give up on a load. By default, long enough for the whole tape. */
  readonly patience?: number;
  /** Notes which other models' ports are written to. */
  readonly watchPorts?: boolean;
  readonly picture?: boolean;
}

/** How a program fared when it was loaded and left alone. */
export interface Trial {
  readonly model: ModelId;
  /**
   * "starved": it waits for more than the tape has. "asking": for one of several files, and only a person can say which.
   * "unfinished": it was still loading when patience ran out. "unloaded": its own block never came in.
   */
  readonly outcome: "running" | "report" | "reset" | "starved" | "asking" | "unfinished" | "unloaded";
  readonly report?: Report;
  /** Whether it still reads the keyboard, as a crashed machine mostly does not. */
  readonly attentive: boolean;
  readonly hardware: readonly Hardware[];
  /** The last block of which anything has been played. */
  readonly reached: number;
  readonly notes: readonly string[];
  readonly picture?: Picture;
}

/** The code of the report "Tape loading error". */
export const TAPE_ERROR: string = "R";
export const RUN_SECONDS: number = 5;
/** A tape that loops may never end. */
const LONGEST_LOAD_SECONDS: number = 3600;
/** A protected loader can spend this long decrypting itself, deaf to the keyboard, before it goes back to the tape. */
const BUSY_SECONDS: number = 30;
/** For booting, typing, and what a loader does between blocks. */
const SPARE_SECONDS: number = 60;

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

export function hasFailed({ outcome, report }: Trial): boolean {
  return outcome === "reset" || outcome === "unloaded" || report?.isError === true;
}

/** Whether BASIC is waiting for a command with no program, as after NEW or a crash that ends in its start-up code. */
function hasLostProgram(machine: Machine, file: TapeFile): boolean {
  if (file.type !== "program" || machine.program()?.program.length !== 0) return false;
  return machine.board.pagedRom(machine.board.cpu.pc) !== undefined && !machine.deck.listening;
}

function watch(machine: Machine, tape: Tape, file: number, options: TrialOptions): Trial {
  const { board, deck, model } = machine;
  const framesPerSecond: number = frameRate(model);
  const patience: number = options.patience ?? Math.min(2 * tapeSeconds(tape) + SPARE_SECONDS, LONGEST_LOAD_SECONDS);
  const { seconds = RUN_SECONDS } = options;
  const [hardware, notes]: [Set<Hardware>, string[]] = [new Set(), []];
  let outcome: Trial["outcome"] | undefined;
  let report: Report | undefined;
  let isLoaded: boolean = false;
  /** Frames since the tape last moved. */
  let settled: number = 0;

  const noteWrite = (port: number, value: number): void => {
    const use: Hardware | undefined = hardwareAt(port, value);
    if (use) hardware.add(use);
  };
  const noteReset = (): void => {
    if (isLoaded) outcome ??= "reset";
  };
  const removers: (() => void)[] = [
    machine.on("loaded", () => {
      isLoaded = true;
      if (options.watchPorts) board.portHook = { write: noteWrite };
    }),
    machine.on("report", (given) => {
      report ??= given;
      outcome ??= "report";
    }),
    machine.on("note", (text) => void notes.push(text)),
    machine.on("bypass", () => {
      settled = 0;
    }),
    ...[...new Set([0, machine.rom.basicRom])].map((rom) => machine.trap(board.romLocation(rom, 0), noteReset)),
  ];

  try {
    deck.insert(tape);
    machine.load(file);
    for (let frame = 0; !outcome; frame++) {
      machine.runFrames(1);
      const { question } = deck;
      if (question?.kind === "select") deck.answer(0);
      settled = machine.starting || deck.playing ? 0 : settled + 1;
      const mayLoadMore: boolean = board.ulaReads === 0 && settled < BUSY_SECONDS * framesPerSecond;
      if (settled >= Math.floor(seconds * framesPerSecond) && !(mayLoadMore && !deck.ended)) {
        if (isLoaded && hasLostProgram(machine, tape.files[file]!)) outcome ??= "reset";
        const isStarved: boolean = deck.listening && !deck.playing;
        outcome ??= !isLoaded ? "unloaded" : question ? "asking" : isStarved ? "starved" : "running";
      } else if (frame > (patience + seconds) * framesPerSecond) outcome ??= "unfinished";
    }
    const reached: number = deck.progress > 0 ? deck.block : deck.block - 1;
    const result = { model: model.id, outcome, report, hardware: [...hardware], reached, notes };
    // A report is on the screen only when the beam has been over it.
    if (options.picture && report) machine.runFrames(1);
    const attentive: boolean = board.ulaReads > 0;
    if (!options.picture) return { ...result, attentive };
    const { width, height, pixels } = machine.screen.picture();
    return { ...result, attentive, picture: { width, height, pixels: pixels.slice() } };
  } finally {
    board.portHook = undefined;
    for (const remove of removers) remove();
  }
}

/** Loads one of a tape's files on a machine that nobody sees, and lets it run. */
export async function runTrial(tape: Tape, file: number, model: ModelId, options: TrialOptions = {}): Promise<Trial> {
  const [machine, switchedOn] = await scratchMachine(model);
  try {
    return watch(machine, tape, file, options);
  } finally {
    // This also lets go of the tape.
    machine.restore(switchedOn);
  }
}
