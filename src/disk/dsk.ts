/** The DSK and extended DSK formats: a block that describes the disk, and then for each track a block and its data. */
import { checkBytes } from "../arguments.ts";
import { joinBytes, toBinaryString, viewOf } from "../bytes.ts";
import { JszxError } from "../errors.ts";
import { checkDisk, type Disk, MOST, type Sector, ST1, ST2, sizeOf, type Track, UNFORMATTED } from "./disk.ts";

const BLOCK = 0x100;
const DISK = { cylinders: 0x30, sides: 0x31, trackSize: 0x32, trackSizes: 0x34 } as const;
const TRACK = { cylinder: 0x10, side: 0x11, n: 0x14, count: 0x15, gap: 0x16, filler: 0x17, sectors: 0x18 } as const;
const SECTOR_ENTRY = 8;
const EXTENDED = "EXTENDED CPC DSK File\r\nDisk-Info\r\n";
const TRACK_MARK = "Track-Info";
/** No more of an 8K sector fits on a track, and the plain format stores no more. */
const LONGEST_PLAIN_SECTOR = 0x1800;

const textAt = (bytes: Uint8Array, at: number, length: number): string =>
  toBinaryString(bytes.subarray(at, at + length));

function damaged(cause: string): JszxError {
  return new JszxError(`This disk image is damaged: ${cause}. Try another copy of it.`, { code: "damaged" });
}

/** A sector whose bytes the image lacks reads with an error, so that nothing takes it for good. */
function readTrack(block: Uint8Array, isExtended: boolean): [track: Track, lost: number] {
  let [at, lost] = [BLOCK, 0];
  const sectors = Array.from({ length: block[TRACK.count]! }, (_, index): Sector => {
    const entry = block.subarray(TRACK.sectors + index * SECTOR_ENTRY);
    const [c, h, r, n, st1, st2] = entry as unknown as [number, number, number, number, number, number];
    // Some writers of the plain format leave the track's size code as 0.
    const plainSize = Math.min(sizeOf(block[TRACK.n]! || n), LONGEST_PLAIN_SECTOR);
    const size = isExtended ? viewOf(entry).getUint16(6, true) : plainSize;
    const data = new Uint8Array(block.subarray(at, at + size));
    at += size;
    if (data.length === size) return { c, h, r, n, st1, st2, data };
    lost++;
    return { c, h, r, n, st1: st1 | ST1.crc, st2: st2 | ST2.dataCrc, data };
  });
  return [{ sectors, gap: block[TRACK.gap]!, filler: block[TRACK.filler]! }, lost];
}

/** "track 3", or "5 tracks, from track 3". */
export function tracksNamed(cylinders: readonly number[]): string {
  return `${cylinders.length === 1 ? "" : `${cylinders.length} tracks, from `}track ${cylinders[0]}`;
}

/** Reads a DSK or an extended DSK. What is damaged in it is kept as far as it goes, and named in `damage`. */
export function readDisk(file: Uint8Array, name?: string): { disk: Disk; damage: string[] } {
  const bytes = checkBytes("The file of readDisk", file);
  const isExtended = textAt(bytes, 0, 8) === "EXTENDED";
  if (!isExtended && textAt(bytes, 0, 8) !== "MV - CPC") {
    throw new JszxError("This is not a DSK disk image.", { code: "unknown-format" });
  }
  if (bytes.length < BLOCK) throw damaged("it is cut off in its header");
  const [cylinders, sides] = [bytes[DISK.cylinders]!, bytes[DISK.sides]!];
  if (sides !== 1 && sides !== 2) throw damaged(`it claims ${sides} sides`);
  if (cylinders * sides > MOST.tracks) throw damaged(`it claims ${cylinders * sides} tracks`);

  const tracks: Track[] = [];
  const [missing, spoilt]: [number[], number[]] = [[], []];
  for (let index = 0, at = BLOCK; index < cylinders * sides; index++) {
    const size = isExtended ? bytes[DISK.trackSizes + index]! * BLOCK : viewOf(bytes).getUint16(DISK.trackSize, true);
    const block = bytes.subarray(at, at + size);
    const isReadable =
      block.length >= BLOCK &&
      textAt(block, 0, TRACK_MARK.length) === TRACK_MARK &&
      block[TRACK.count]! <= MOST.sectors;
    const [track, lost] = isReadable
      ? readTrack(block.subarray(0, BLOCK + MOST.trackBytes), isExtended)
      : [UNFORMATTED, size];
    if (lost > 0) (block.length < size ? missing : spoilt).push(Math.floor(index / sides));
    tracks.push(track);
    at += size;
  }
  const damage = [
    ...(missing.length > 0 ? [`it is cut off in track ${missing[0]}`] : []),
    ...(spoilt.length > 0 ? [`it is wrongly laid out in ${tracksNamed(spoilt)}`] : []),
  ];
  if (damage.length > 0 && tracks.every(({ sectors }) => sectors.length === 0)) throw damaged(damage[0]!);
  return {
    disk: { sides, tracks, name },
    damage: damage.map((cause) => `The disk image is damaged: ${cause}. Whatever was stored there is lost.`),
  };
}

function writeTrack({ sectors, gap, filler }: Track, cylinder: number, side: number): Uint8Array {
  if (sectors.length === 0) return new Uint8Array();
  const block = new Uint8Array(BLOCK);
  block.set(new TextEncoder().encode(`${TRACK_MARK}\r\n`));
  block.set([cylinder, side], TRACK.cylinder);
  block.set([sectors[0]!.n, sectors.length, gap, filler], TRACK.n);
  for (const [index, { c, h, r, n, st1, st2, data }] of sectors.entries()) {
    block.set([c, h, r, n, st1, st2, data.length & 0xff, data.length >> 8], TRACK.sectors + index * SECTOR_ENTRY);
  }
  const size = sectors.reduce((sum, { data }) => sum + data.length, 0);
  if (size > MOST.trackBytes) throw new JszxError(`Track ${cylinder} holds more than a DSK file has room for.`);
  return joinBytes([block, ...sectors.map(({ data }) => data), new Uint8Array(-size & (BLOCK - 1))]);
}

/** The disk as an extended DSK file. */
export function writeDisk(disk: Disk): Uint8Array {
  const { sides, tracks } = checkDisk(disk);
  const blocks = tracks.map((track, index) => writeTrack(track, Math.floor(index / sides), index % sides));
  const header = new Uint8Array(BLOCK);
  header.set(new TextEncoder().encode(`${EXTENDED}jszx`));
  header.set([Math.ceil(tracks.length / sides), sides], DISK.cylinders);
  header.set(
    blocks.map(({ length }) => length / BLOCK),
    DISK.trackSizes,
  );
  return joinBytes([header, ...blocks]);
}
