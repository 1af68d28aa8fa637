import {
  type ArchiveEntry,
  type AudioDecoder,
  listArchive as listPlainArchive,
  openTape as openPlainTape,
  type ReadOptions,
  type Tape,
  type TapeInput,
} from "../tape/index.ts";

/** Decodes FLAC, MP3, Vorbis and Opus for the tape parser, which has no decoders of its own. */
const decoder: AudioDecoder = async (stream) => {
  // While WebAssembly compiles, Node has no event to wait for, and blocks on V8's threads instead. If one of those then
  // needs the main thread to collect garbage, both wait for ever. A timer keeps Node in its event loop.
  const timer: ReturnType<typeof setInterval> = setInterval(() => {}, 1000);
  try {
    return await (await import("./decoders.ts")).DECODERS[stream.codec](stream);
  } finally {
    clearInterval(timer);
  }
};

/** Opens a tape in any format, compressed audio included. A recording is streamed, and a ZIP gives its first tape. */
export function openTape(file: TapeInput, options: ReadOptions = {}): Promise<Tape> {
  return openPlainTape(file, { decoder, ...options });
}

/** The files in a ZIP and in the ZIPs inside it, without folders and clutter. */
export async function listArchive(file: TapeInput): Promise<ArchiveEntry[]> {
  const entries: ArchiveEntry[] = await listPlainArchive(file);
  return entries.map((entry) => ({ ...entry, open: (options) => entry.open({ decoder, ...options }) }));
}
