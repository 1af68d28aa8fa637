import { checkTape, JszxError, type ModelId, openTape, type ProgramCheck, type Tape, TapeError } from "../../index.ts";
import { withSource } from "./input.ts";

/** One tape to check: a file that a worker opens for itself, or one from a ZIP that has been opened for it. */
export interface Job {
  readonly path: string;
  readonly tape?: Tape;
}

export interface JobSettings {
  readonly machine?: ModelId;
  readonly repair?: boolean;
  readonly invert?: boolean;
  readonly screenshots: boolean;
}

export interface Row extends Omit<ProgramCheck, "picture"> {
  readonly path: string;
  /** A PNG. */
  readonly screenshot?: Uint8Array;
}

export function unreadable(path: string, error: unknown): Row {
  const isExpected: boolean = error instanceof TapeError || error instanceof JszxError;
  const reason: string = isExpected ? (error as Error).message.replace(`${path}: `, "") : `The check failed: ${error}.`;
  return { path, program: null, machine: null, verdict: "unreadable", reason, notes: [] };
}

/** Never throws: whatever goes wrong with one tape is that tape's verdict. */
export async function runJob({ path, tape: opened }: Job, settings: JobSettings): Promise<Row[]> {
  const { machine, repair, invert, screenshots } = settings;
  const rows: Row[] = [];
  try {
    const tape: Tape = opened ?? (await withSource(path, (source) => openTape(source, { name: path, repair, invert })));
    for await (const { picture, ...check } of checkTape(tape, { machine, name: path, picture: screenshots })) {
      rows.push({ path, ...check, screenshot: picture && (await import("../png.ts")).encodePng(picture) });
    }
  } catch (error) {
    rows.push(unreadable(path, error));
  }
  return rows;
}
