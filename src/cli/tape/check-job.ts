import {
  type ByteSource,
  type CheckOptions,
  JszxError,
  type ModelId,
  type ProgramCheck,
  Spectrum,
  TapeError,
} from "../../index.ts";
import {
  type Contents,
  checkMachine,
  checkSides,
  type Format,
  identifyFile,
  readAnyFile,
  readAnyTape,
} from "../../internal.ts";
import { withSource } from "./input.ts";

/** One file to check: one that a worker opens for itself, or one from a ZIP or a pipe that has been read for it. */
export interface Job {
  readonly path: string;
  /** The later sides of a title come with its first, and their names are their paths. */
  readonly contents?: Contents;
}

export interface ReadSettings {
  readonly repair?: boolean;
  readonly invert?: boolean;
}

export interface JobSettings extends ReadSettings {
  readonly machine?: ModelId;
  readonly prefer?: ModelId;
  readonly usr0?: boolean;
  readonly screenshots: boolean;
}

export interface Row extends Omit<ProgramCheck, "picture" | "udgs"> {
  readonly path: string;
  /** A PNG. */
  readonly screenshot?: Uint8Array;
}

export function unreadable(path: string, error: unknown): Row {
  const isExpected: boolean = error instanceof TapeError || error instanceof JszxError;
  const reason: string = isExpected ? (error as Error).message.replace(`${path}: `, "") : `The check failed: ${error}.`;
  return {
    path,
    program: null,
    file: null,
    machine: null,
    verdict: "unreadable",
    reason,
    loaded: [],
    uses: [],
    notes: [],
  };
}

/** Whether a format holds something to run. A picture, a ROM or a list of POKEs does not. */
export function isProgram(format: Format | undefined): boolean {
  return format?.read !== undefined && !["pokes", "rom", "replay"].includes(format.holds) && format.id !== "scr";
}

export async function readProgram(source: ByteSource, fileName: string, settings: ReadSettings): Promise<Contents> {
  // For anything else it is `readAnyTape` that says best what the file is instead.
  const read = isProgram(await identifyFile(source, fileName)) ? readAnyFile : readAnyTape;
  return read(source, { fileName, repair: settings.repair, invert: settings.invert });
}

export async function openJob({ path, contents }: Job, settings: ReadSettings): Promise<Contents> {
  return contents ?? withSource(path, (source) => readProgram(source, path, settings));
}

async function* checksOf(
  path: string,
  contents: Contents,
  options: CheckOptions,
): AsyncGenerator<[string, ProgramCheck]> {
  if (contents.kind !== "tape" && contents.kind !== "listing") {
    const { machine, notes } = await Spectrum.open(contents, { wait: false });
    const check: ProgramCheck = checkMachine(machine, options);
    yield [path, { ...check, notes: [...notes, ...check.notes] }];
    return;
  }
  const sides = [{ name: path, tape: contents.tape }, ...(("sides" in contents && contents.sides) || [])];
  for await (const [{ name }, check] of checkSides(sides, { ...options, prefer: contents.model ?? options.prefer })) {
    yield [name, check];
  }
}

/** Never throws: whatever goes wrong with one file is that file's verdict. */
export async function runJob(job: Job, settings: JobSettings): Promise<Row[]> {
  const { machine, prefer, usr0, screenshots } = settings;
  const rows: Row[] = [];
  try {
    const checks = checksOf(job.path, await openJob(job, settings), { machine, prefer, usr0, picture: screenshots });
    for await (const [path, { picture, udgs: _, ...check }] of checks) {
      rows.push({ path, ...check, screenshot: picture && (await import("../png.ts")).encodeSmallPng(picture) });
    }
  } catch (error) {
    rows.push(unreadable(job.path, error));
  }
  return rows;
}
