import { badArgument } from "../arguments.ts";

/** A sector as the controller finds it. */
export interface Sector {
  /** Its ID: cylinder, head, record and size code. A protected disk may give any of them falsely. */
  readonly c: number;
  readonly h: number;
  readonly r: number;
  readonly n: number;
  /** The controller's status registers 1 and 2 as the sector was imaged: its faults, and its deleted mark. */
  readonly st1: number;
  readonly st2: number;
  /** It may be shorter than `n` says; or, for a sector that reads differently each time, several readings long. */
  readonly data: Uint8Array;
}

export interface Track {
  /** In the order that they pass the head. None if the track is not formatted. */
  readonly sectors: readonly Sector[];
  readonly gap: number;
  readonly filler: number;
}

/** A floppy disk. It is plain data and is never changed: writing to one makes another, which shares the rest. */
export interface Disk {
  readonly sides: number;
  /** Each side of the first cylinder, then of the second, and so on. */
  readonly tracks: readonly Track[];
  /** That of the file that it came from. */
  readonly name?: string;
}

export const ST1 = {
  noAddressMark: 0x01,
  notWritable: 0x02,
  noData: 0x04,
  overrun: 0x10,
  crc: 0x20,
  endOfCylinder: 0x80,
} as const;
export const ST2 = { noDataMark: 0x01, badCylinder: 0x02, wrongCylinder: 0x10, dataCrc: 0x20, deleted: 0x40 } as const;

/** What an extended DSK has room for. */
export const MOST = { tracks: 204, sectors: 29, trackBytes: 0xfe00 } as const;
export const UNFORMATTED: Track = { sectors: [], gap: 0x4e, filler: 0xe5 };

/** The bytes in a sector of a size code. */
export function sizeOf(n: number): number {
  return 128 << Math.min(n, 8);
}

export function trackAt({ sides, tracks }: Disk, cylinder: number, side: number): Track {
  return tracks[cylinder * sides + side] ?? UNFORMATTED;
}

export function withTrack(disk: Disk, cylinder: number, side: number, track: Track): Disk {
  const length = Math.max(disk.tracks.length, (cylinder + 1) * disk.sides);
  const tracks = Array.from({ length }, (_, index) => disk.tracks[index] ?? UNFORMATTED);
  tracks[cylinder * disk.sides + side] = track;
  return { ...disk, tracks };
}

/** Whether reading a sector fails. */
export function isFaulty({ st1, st2 }: Sector): boolean {
  return (st1 & (ST1.crc | ST1.noAddressMark | ST1.noData)) !== 0 || (st2 & (ST2.dataCrc | ST2.noDataMark)) !== 0;
}

/** How many readings of a sector the image holds. */
export function readingsOf({ n, data }: Sector): number {
  return data.length % sizeOf(n) === 0 ? Math.max(1, data.length / sizeOf(n)) : 1;
}

/** An empty disk as the +3 formats it: 40 tracks of nine sectors, with room for 173K. */
export function blankDisk(): Disk {
  const data = new Uint8Array(sizeOf(2)).fill(UNFORMATTED.filler);
  const sectorsOf = (c: number): Sector[] =>
    Array.from({ length: 9 }, (_, index) => ({ c, h: 0, r: index + 1, n: 2, st1: 0, st2: 0, data }));
  return {
    sides: 1,
    tracks: Array.from({ length: 40 }, (_, c) => ({ ...UNFORMATTED, gap: 0x52, sectors: sectorsOf(c) })),
  };
}

const checked = new WeakSet<Disk>();

/** For a disk from a caller or from storage. */
export function checkDisk(disk: Disk): Disk {
  if (checked.has(disk)) return disk;
  const isByte = (value: number): boolean => value === (value & 0xff);
  const isSector = (sector: Sector): boolean =>
    sector?.data instanceof Uint8Array &&
    [sector.c, sector.h, sector.r, sector.n, sector.st1, sector.st2].every(isByte);
  const isTrack = (track: Track): boolean =>
    Array.isArray(track?.sectors) && track.sectors.length <= MOST.sectors && track.sectors.every(isSector);
  const hasTracks = Array.isArray(disk?.tracks) && disk.tracks.length <= MOST.tracks && disk.tracks.every(isTrack);
  if (!hasTracks || (disk.sides !== 1 && disk.sides !== 2)) throw badArgument("A disk", "what readDisk gives", disk);
  checked.add(disk);
  return disk;
}
