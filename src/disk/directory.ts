/** The directory of +3DOS, which is that of CP/M. */
import { type Disk, isFaulty, type Sector, sizeOf, trackAt } from "./disk.ts";

export interface DiskFile {
  /** Such as "GAME.BAS" or "DISK". */
  readonly name: string;
  /** CP/M's user area. +3 BASIC looks in 0 unless it is told otherwise. */
  readonly user: number;
  /** In whole records of 128 bytes, with any header. What could not be read is 0. */
  readonly bytes: Uint8Array;
  readonly isDamaged: boolean;
}

export interface Directory {
  readonly files: DiskFile[];
  /** Entries that are neither free nor a file's. A protected disk often has code where its directory would be. */
  readonly unreadable: number;
  readonly freeBytes: number;
}

interface Layout {
  /** "alternate": side 0 then side 1 of each cylinder. "out-and-back": all of side 0, then side 1 inwards to outwards. */
  readonly order: "one-side" | "alternate" | "out-and-back";
  readonly cylinders: number;
  readonly sectors: number;
  readonly sectorSize: number;
  readonly firstSector: number;
  readonly reservedTracks: number;
  readonly blockSize: number;
  readonly directoryBlocks: number;
}

const RECORD = 128;
const EXTENT = 16_384;
const ENTRY = {
  user: 0,
  name: 1,
  extension: 9,
  extent: 12,
  extentHigh: 14,
  records: 15,
  blocks: 16,
  size: 32,
} as const;
const FREE = 0xe5;
const LAST_USER = 15;
/** Passwords, a label and date stamps. */
const LAST_OTHER_ENTRY = 0x21;

const PLUS3: Layout = {
  order: "one-side",
  cylinders: 40,
  sectors: 9,
  sectorSize: 512,
  firstSector: 1,
  reservedTracks: 1,
  blockSize: 1024,
  directoryBlocks: 2,
};

/** +3DOS knows the two formats of the Amstrad CPC by their sectors' numbers. Any other disk describes itself. */
function layoutOf(disk: Disk): Layout | undefined {
  const { sectors } = trackAt(disk, 0, 0);
  const has = (r: number): Sector | undefined => sectors.find((sector) => sector.r === r);
  if (has(0xc1)) return { ...PLUS3, firstSector: 0xc1, reservedTracks: 0 };
  if (has(0x41)) return { ...PLUS3, firstSector: 0x41, reservedTracks: 2 };
  const described = has(1)?.data.subarray(0, 10);
  if (!described || described.length < 10) return undefined;
  if (described.every((byte) => byte === described[0])) return PLUS3;
  const [, sidedness = 0, cylinders = 0, count = 0, n = 0, reservedTracks = 0, blockShift = 0, directoryBlocks = 0] =
    described;
  const order = (["one-side", "alternate", "out-and-back"] as const)[sidedness & 3];
  if (!order || cylinders === 0 || count === 0 || n > 3 || blockShift < 3 || blockShift > 7) return undefined;
  const sizes = { sectorSize: sizeOf(n), blockSize: RECORD << blockShift };
  return {
    order,
    cylinders,
    sectors: count,
    firstSector: 1,
    reservedTracks,
    directoryBlocks: Math.min(directoryBlocks, 16),
    ...sizes,
  };
}

/** Copies a block into `into`, and says whether all of it could be read. */
function readBlock(disk: Disk, layout: Layout, block: number, into: Uint8Array): boolean {
  const { order, cylinders, sectors, sectorSize, firstSector, reservedTracks, blockSize } = layout;
  let isWhole = true;
  for (let at = 0; at < into.length; at += sectorSize) {
    const index = (block * blockSize + at) / sectorSize;
    const track = reservedTracks + Math.floor(index / sectors);
    const isBack = order === "out-and-back" && track >= cylinders;
    const [cylinder, side] =
      order === "alternate" ? [track >> 1, track & 1] : isBack ? [2 * cylinders - 1 - track, 1] : [track, 0];
    const wanted = firstSector + (index % sectors);
    const sector = side < disk.sides ? trackAt(disk, cylinder, side).sectors.find(({ r }) => r === wanted) : undefined;
    into.set(sector?.data.subarray(0, Math.min(sectorSize, into.length - at)) ?? [], at);
    isWhole &&= sector !== undefined && !isFaulty(sector) && sector.data.length >= sectorSize;
  }
  return isWhole;
}

/** The top bit of each character is an attribute. The last code is the Spectrum's ©, which +3DOS takes in a name. */
function nameOf(entry: Uint8Array): string | undefined {
  const text = String.fromCharCode(...entry.subarray(ENTRY.name, ENTRY.extent).map((byte) => byte & 0x7f)).replaceAll(
    "\x7f",
    "©",
  );
  const [stem, extension] = [text.slice(0, 8).trimEnd(), text.slice(8).trimEnd()];
  return /^[ -~©]+$/.test(text) && stem ? `${stem}${extension ? "." : ""}${extension}` : undefined;
}

/** The files on a disk, in the order of its directory. Undefined if it is not laid out as +3DOS would. */
export function readDirectory(disk: Disk): Directory | undefined {
  const layout = layoutOf(disk);
  if (!layout) return undefined;
  const { order, cylinders, sectors, sectorSize, reservedTracks, blockSize, directoryBlocks } = layout;
  const tracks = cylinders * (order === "one-side" ? 1 : 2) - reservedTracks;
  const blockCount = Math.floor((tracks * sectors * sectorSize) / blockSize);
  const pointerSize = blockCount > 256 ? 2 : 1;
  const entryBytes = (16 / pointerSize) * blockSize;
  const directory = new Uint8Array(directoryBlocks * blockSize);
  readBlock(disk, layout, 0, directory);

  const found = new Map<string, { name: string; user: number; size: number; blocks: Map<number, number> }>();
  const used = new Set<number>();
  let unreadable = 0;
  for (let at = 0; at < directory.length; at += ENTRY.size) {
    const entry = directory.subarray(at, at + ENTRY.size);
    const user = entry[ENTRY.user]!;
    if (user === FREE || (user > LAST_USER && user <= LAST_OTHER_ENTRY)) continue;
    const name = nameOf(entry);
    const extentAt = (entry[ENTRY.extent]! + 32 * entry[ENTRY.extentHigh]!) * EXTENT;
    const blocks = Array.from({ length: 16 / pointerSize }, (_, index) => {
      const pointer = ENTRY.blocks + index * pointerSize;
      return entry[pointer]! | (pointerSize === 2 ? entry[pointer + 1]! << 8 : 0);
    });
    const isSound =
      entry[ENTRY.records]! <= RECORD &&
      extentAt < blockCount * blockSize &&
      blocks.every((block) => block < blockCount);
    if (!name || user > LAST_USER || !isSound) {
      unreadable++;
      continue;
    }
    const file = found.get(`${user}:${name}`) ?? { name, user, size: 0, blocks: new Map() };
    found.set(`${user}:${name}`, file);
    file.size = Math.max(file.size, extentAt + entry[ENTRY.records]! * RECORD);
    const start = extentAt - (extentAt % entryBytes);
    for (const [index, block] of blocks.entries()) if (block > 0) file.blocks.set(start + index * blockSize, block);
    for (const block of blocks) if (block >= directoryBlocks) used.add(block);
  }

  // Entries that share blocks, or claim what they lack, must not make more than the disk could hold.
  let room = 2 * disk.tracks.reduce((sum, track) => sum + track.sectors.length * sectorSize, 0);
  const files = [...found.values()].map(({ name, user, size, blocks }): DiskFile => {
    const bytes = new Uint8Array(Math.min(size, room));
    room -= bytes.length;
    let isDamaged = bytes.length < size;
    for (let at = 0; at < bytes.length; at += blockSize) {
      const block = blocks.get(at);
      if (block === undefined || !readBlock(disk, layout, block, bytes.subarray(at, at + blockSize))) isDamaged = true;
    }
    return { name, user, bytes, isDamaged };
  });
  return { files, unreadable, freeBytes: Math.max(0, blockCount - directoryBlocks - used.size) * blockSize };
}
