import { TapeError } from "./error.ts";
import { identify, SNIFF_BYTES } from "./identify.ts";
import { checkImageSize, MAX_IMAGE_BYTES } from "./limits.ts";
import { notATape, type ReadOptions, readTapeImage } from "./read-image.ts";
import { isAudioFormat } from "./recording/index.ts";
import { type ByteSource, readAt, sourceOf, type TapeInput } from "./source.ts";
import type { Finding, Tape, TapeFormat } from "./tape.ts";
import { counted, printable } from "./text.ts";
import { crc32 } from "./zip/crc.ts";
import { walkZip, type ZippedFile } from "./zip/walk.ts";

/** One of the files in a ZIP. */
export interface ArchiveEntry {
  /** Fit to print, and only for that: it comes from the ZIP, so it must not choose where anything is written. */
  readonly path: string;
  readonly size: number;
  /** Undefined if it is no tape. */
  readonly format?: TapeFormat;
  /** Why it cannot be unpacked, if it cannot. */
  readonly problem?: string;
  /** The whole file, if it is no larger than a tape image may be. */
  bytes(): Promise<Uint8Array>;
  /** Whether these are the bytes that the file was packed from. */
  matches(bytes: Uint8Array): boolean;
  /** The file as a stream, of any size. */
  source(): Promise<ByteSource>;
  open(options?: ReadOptions): Promise<Tape>;
}

function withFinding(tape: Tape, finding: Finding): Tape {
  return { ...tape, findings: [finding, ...tape.findings] };
}

function archiveEntry({ path, entry, format, problem, source }: ZippedFile): ArchiveEntry {
  const bytes = async (): Promise<Uint8Array> => {
    checkImageSize(entry.size);
    return readAt(await source(), 0, entry.size);
  };
  const matches = (contents: Uint8Array): boolean => contents.length === entry.size && crc32(contents) === entry.crc;
  const open = async (options: ReadOptions = {}): Promise<Tape> => {
    if (isAudioFormat(format)) return openTape(await source(), options);
    const contents: Uint8Array = await bytes();
    const isWhole: boolean = matches(contents);
    if (!isWhole && !identify(contents, path))
      throw new TapeError("The ZIP is damaged, and the file cannot be unpacked.");
    const tape: Tape = readTapeImage(contents, { ...options, name: path });
    const message: string =
      "The ZIP is damaged or cut off: the tape does not match the checksum that it was packed with.";
    return isWhole ? tape : withFinding(tape, { severity: "error", code: "zip", message });
  };
  return { path: printable(path), size: entry.size, format, problem, bytes, matches, source, open };
}

/** The files in a ZIP and in the ZIPs inside it, without folders and clutter. */
export async function listArchive(file: TapeInput): Promise<ArchiveEntry[]> {
  return (await walkZip(sourceOf(file))).map(archiveEntry);
}

async function openFirstTape(zip: ByteSource, options: ReadOptions): Promise<Tape> {
  const entries: ArchiveEntry[] = await listArchive(zip);
  const [first, ...others] = entries.filter((entry) => entry.format);
  if (!first) {
    const failed: ArchiveEntry | undefined = entries.find((entry) => entry.problem);
    throw new TapeError(failed ? `${failed.path}: ${failed.problem}` : "The ZIP holds no tape.");
  }
  const tape: Tape = await first.open(options);
  const message: string = `This is ${first.path}; the ZIP holds ${counted(others.length, "other tape")}.`;
  return others.length > 0 ? withFinding(tape, { severity: "note", code: "several-tapes", message }) : tape;
}

/** Opens a tape in any format. A recording is read as a stream, and a ZIP gives its first tape. */
export async function openTape(file: TapeInput, options: ReadOptions = {}): Promise<Tape> {
  const source: ByteSource = sourceOf(file);
  const start: Uint8Array = await readAt(source, 0, SNIFF_BYTES);
  const format: TapeFormat | "zip" | undefined = identify(start, options.name);
  if (format === "zip") return openFirstTape(source, options);
  if (isAudioFormat(format)) return (await import("./recorded-tape.ts")).openRecordedTape(source, options);
  if (!format && source.size > MAX_IMAGE_BYTES) throw notATape(start, source.size);
  checkImageSize(source.size);
  return readTapeImage(source.size > start.length ? await readAt(source, 0, source.size) : start, options);
}
