import type { Report } from "../basic-rom/index.ts";
import type { FileRequest, Side } from "../machine/index.ts";
import type { Tape, TapeFile } from "../tape/index.ts";
import type { ModelId } from "../ula/index.ts";
import type { Rest } from "./activity.ts";
import type { Picture } from "./best-picture.ts";
import type { Extension } from "./extensions.ts";
import type { Hardware, Use } from "./ports.ts";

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
 * - "rubbish": the screen is full of what is no picture, and machine code is in charge.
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
  /** It has changed the screen since the tape last moved, or since the first USR after that. */
  readonly hasDrawn: boolean;
  /** What it failed for want of, or cannot be seen without. */
  readonly missing?: Extension;
  readonly hardware: readonly Hardware[];
  readonly uses: readonly Use[];
  readonly needsUsr0: boolean;
  /** Its screen says that it is only for a 128K. */
  readonly asksFor128K: boolean;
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
const CRASHES: readonly Outcome[] = ["reset", "wild", "hung", "rubbish"];

export function hasCrashed({ outcome, hasDrawn, report }: Trial): boolean {
  // BASIC has no such report: RST 8 was run by chance, or its variables are spoilt.
  if (report) return !/^[0-9A-Ra-z]$/.test(report.code);
  return CRASHES.includes(outcome) || (outcome === "stopped" && !hasDrawn);
}

export function hasFailed(trial: Trial): boolean {
  return hasCrashed(trial) || trial.outcome === "unloaded" || trial.report?.isError === true;
}
