import { TapeError } from "../error.ts";
import { identify, SNIFF_BYTES } from "../identify.ts";
import { MAX_ZIP_BYTES, MAX_ZIP_DEPTH } from "../limits.ts";
import { type ByteSource, readAt } from "../source.ts";
import type { TapeFormat } from "../tape.ts";
import { checkEntryCount, readDirectory, type ZipEntry } from "./directory.ts";
import { salvageEntries } from "./salvage.ts";
import { entrySource } from "./unpack.ts";

/** A file in a ZIP, or in a ZIP in a ZIP. */
export interface ZippedFile {
  readonly path: string;
  readonly entry: ZipEntry;
  readonly format?: TapeFormat;
  /** Why it cannot be unpacked, if it cannot. */
  readonly problem?: string;
  source(): Promise<ByteSource>;
}

/** Folders, and what operating systems leave lying about. */
function isClutter(path: string): boolean {
  return /(^|\/)(__MACOSX\/|\._|\.DS_Store$|Thumbs\.db$|desktop\.ini$|$)/i.test(path);
}

async function entriesOf(zip: ByteSource): Promise<ZipEntry[]> {
  return (await readDirectory(zip)) ?? salvageEntries(zip);
}

/** Lists the files of a ZIP and of the ZIPs in it. The limits hold for them all together. */
export async function walkZip(outer: ByteSource): Promise<ZippedFile[]> {
  const files: ZippedFile[] = [];
  let entryCount: number = 0;
  let unpackedSize: number = 0;

  const walk = async (zip: ByteSource, entries: readonly ZipEntry[], prefix: string, depth: number): Promise<void> => {
    entryCount += entries.length;
    unpackedSize += entries.reduce((total, entry) => total + entry.size, 0);
    checkEntryCount(entryCount);
    if (unpackedSize > MAX_ZIP_BYTES)
      throw new TapeError("The ZIP unpacks to more than the limit of 2 GB.", { code: "limit" });
    // Entries that share their packed bytes could make any amount of work out of a small file.
    const packedSize: number = entries.slice(0, -1).reduce((total, entry) => total + entry.packedSize, 0);
    if (packedSize > zip.size) throw new TapeError("The ZIP is damaged: its files overlap.");

    for (const entry of entries.filter(({ name }) => !isClutter(name))) {
      const file: ZippedFile = { path: prefix + entry.name, entry, source: () => entrySource(zip, entry) };
      let inner: [ByteSource, ZipEntry[]] | undefined;
      try {
        const source: ByteSource = await file.source();
        const format: TapeFormat | "zip" | undefined = identify(await readAt(source, 0, SNIFF_BYTES), entry.name);
        if (format !== "zip") files.push({ ...file, format });
        else if (depth < MAX_ZIP_DEPTH) inner = [source, await entriesOf(source)];
        else throw new TapeError("ZIPs are nested past the limit of two deep: unpack the outer one first.");
      } catch (error) {
        if (!(error instanceof TapeError)) throw error;
        files.push({ ...file, problem: error.message, source: () => Promise.reject(error) });
      }
      if (inner) await walk(...inner, `${file.path}/`, depth + 1);
    }
  };

  await walk(outer, await entriesOf(outer), "", 1);
  return files;
}
