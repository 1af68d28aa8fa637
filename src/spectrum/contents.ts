import { badArgument, checkBytes } from "../arguments.ts";
import { JszxError } from "../errors.ts";
import { type Contents as FileContents, readAnyFile } from "../files/index.ts";
import type { MachineState } from "../machine/index.ts";
import type { Openable, OpenOptions } from "./options.ts";

/** What a machine can be made from. */
export type Contents =
  | Extract<FileContents, { kind: "tape" | "listing" | "disk" | "snapshot" }>
  | { kind: "state"; state: MachineState; notes: string[] }
  | { kind: "empty"; notes: string[] };

const FILE = "The file of Spectrum.open";

const NO_PROGRAM = {
  replay: "This is an RZX recording, which is played with Replay.",
  pokes: "This is a POK file, which changes a program that is running. Open the program, and apply it with --pok.",
  rom: "This is a ROM image. Give it to a machine with --rom.",
} as const;

function startable(contents: FileContents): Contents {
  if (contents.kind === "replay" || contents.kind === "pokes" || contents.kind === "rom") {
    throw new JszxError(NO_PROGRAM[contents.kind], { code: "no-program" });
  }
  return { ...contents, notes: [...contents.notes] };
}

/** Whether `Spectrum.open` was given its options alone: a plain object that is none of the things that it opens. */
export function isOptions(value: unknown): value is OpenOptions {
  if (typeof value !== "object" || value?.constructor !== Object) return false;
  return ["size", "notes", "blocks", "board", "version", "tracks", "damage"].every((key) => !(key in value));
}

/** Options that come alone must not hold the file, or it would be passed over and an empty machine opened. */
export function refuseFileInOptions(options: OpenOptions): void {
  for (const [key, value] of Object.entries(options)) {
    const isFile = ArrayBuffer.isView(value) || value instanceof ArrayBuffer || value?.blocks || value?.tracks;
    if (!isFile || key === "roms" || key === "ownTape") continue;
    throw new JszxError(`There is no option "${key}". Give the file first: Spectrum.open(file, options).`, {
      code: "bad-argument",
    });
  }
}

/** The contents of whatever `Spectrum.open` was given. A host that has read the file already gives what it read. */
export async function readContents(file: Openable | undefined, options: OpenOptions): Promise<Contents> {
  if (file === undefined) return { kind: "empty", notes: [] };
  if (file instanceof ArrayBuffer) return readContents(new Uint8Array(file), options);
  if (typeof file === "string") {
    throw new JszxError("Spectrum.open takes a file's bytes, not its name: read the file first.");
  }
  if (typeof file !== "object" || file === null) throw badArgument(FILE, "bytes, such as a Uint8Array", file);
  if ("tracks" in file || "damage" in file) throw badArgument(FILE, "bytes, such as writeDisk gives", file);
  if ("subarray" in file || "size" in file) return startable(await readAnyFile(file, options));
  if ("notes" in file) return startable(file);
  if ("blocks" in file) return { kind: "tape", tape: file, notes: [] };
  if ("board" in file || "version" in file) return { kind: "state", state: file, notes: [] };
  return readContents(checkBytes(FILE, file), options);
}
