import { listArchive } from "../audio/index.ts";
import { type ArchiveEntry, TapeError, type TapeInput } from "../tape/index.ts";
import type { Contents, FileOptions, Format } from "./format.ts";
import { formatOfName, forSpectrum, identifyFile, refusal } from "./identify.ts";

/** One of the files in a ZIP, or in a ZIP inside it. */
export interface ZipMember {
  /** Fit to print, and only for that: it must not choose where anything is written. */
  readonly path: string;
  readonly size: number;
  readonly format?: Format;
  /** Why it cannot be unpacked, if it cannot. */
  readonly problem?: string;
  read(options?: FileOptions): Promise<Contents>;
}

async function readEntry(entry: ArchiveEntry, format: Format | undefined, options: FileOptions): Promise<Contents> {
  // The tape parser checks its own formats against the ZIP's checksum, and keeps what it can of a damaged one.
  if (entry.format && entry.format === format?.id) return { kind: "tape", tape: await entry.open(options), notes: [] };
  const source = await entry.source();
  if (!format?.read) throw refusal(source, format, "This is not a Spectrum file.");
  const contents = await format.read(source, { ...options, fileName: entry.path });
  if ("bytes" in contents && !entry.matches(contents.bytes)) {
    contents.notes.push(
      `The ZIP is damaged or cut off: ${entry.path} does not match the checksum that it was packed with.`,
    );
  }
  return contents;
}

/** The files in a ZIP, each with its format. Nothing but their starts is unpacked. */
export async function listZip(zip: TapeInput): Promise<ZipMember[]> {
  const members: ZipMember[] = [];
  for (const entry of await listArchive(zip)) {
    const { path, size, problem } = entry;
    // The tape parser has looked at each file already. Where the name agrees with it, there is no more to find out.
    const claimed = formatOfName(path);
    const isSettled = claimed !== undefined && claimed.id === entry.format;
    const format = isSettled ? claimed : problem ? undefined : await identifyFile(await entry.source(), path);
    const read = async (options: FileOptions = {}): Promise<Contents> => ({
      ...forSpectrum(await readEntry(entry, format, options), options),
      name: path,
    });
    members.push({ path, size, format, problem, read });
  }
  return members;
}

/** The error for a ZIP that has nothing of what was wanted, such as "tape". It names what the ZIP has instead. */
export function nothingIn(members: readonly ZipMember[], wanted: string): TapeError {
  const failed = members.find(({ problem }) => problem);
  if (failed) return new TapeError(`${failed.path}: ${failed.problem}`);
  const named = members.find(({ format }) => format && format.holds !== "nothing");
  const instead = named ? ` ${named.path} is ${named.format!.name}${named.format!.advice ?? ""}.` : "";
  const code = named ? "unsupported-format" : "unknown-format";
  return new TapeError(`The ZIP holds no ${wanted}.${instead}`, { code });
}
