import { uint } from "../bytes.ts";
import { CAPTURE_STARTS, holdsSystemVariables } from "../capture.ts";
import type { Finding } from "../tape.ts";
import { type Disk, type DiskFile, joined, leftOut, nameAt, TRACK_SIZE, trackAt } from "./disk.ts";

// Track 0 has the drive's geometry, a map of the free tracks and the catalogue. Every other track has a header.

const CATALOGUE = { sides: 20, tracks: 21, map: 24, title: 4500 } as const;
const MARK = { entry: 0xff, unused: 0xfe, tracks: 0xfd, endOfTracks: 0xf9, end: 0xfa, taken: 0xf5 } as const;
const TRACK = {
  mark: 0,
  number: 1,
  name: 2,
  address: 12,
  held: 14,
  line: 17,
  program: 20,
  length: 22,
  data: 24,
} as const;
const MAP_LENGTH = { least: 40, most: 170 } as const;
const LONGEST_TITLE: number = 255;
/** Where a TS2068 and a Spectrum keep their programs. */
const PROGRAM_STARTS: readonly number[] = [26_710, 23_755];
/** A tape's header names an array too, but LOAD does not use the name. These are a() and a$(). */
const ARRAY_NAMES = { numbers: 0x8100, characters: 0xc100 } as const;

/** Where the catalogue's entries begin, after a map in which each track is taken or holds its own number. */
function firstEntry(image: Uint8Array): number | undefined {
  const map: Uint8Array = image.subarray(CATALOGUE.map, CATALOGUE.map + MAP_LENGTH.most);
  const length: number = map.findIndex((byte, track) => byte !== MARK.taken && (byte !== track || track === 0));
  return length >= MAP_LENGTH.least && map[length] === MARK.entry ? CATALOGUE.map + length : undefined;
}

export function isLarken(image: Uint8Array): boolean {
  return [1, 2].includes(image[CATALOGUE.sides]!) && firstEntry(image) !== undefined;
}

function* entries(image: Uint8Array): Generator<[name: string, tracks: number[]]> {
  const catalogue: Uint8Array = image.subarray(firstEntry(image), CATALOGUE.title);
  const end: number = catalogue.indexOf(MARK.end);
  for (let at = 0; at >= 0 && (end < 0 || at < end); ) {
    const next: number = catalogue.indexOf(MARK.entry, at + 1);
    const entry: Uint8Array = catalogue.subarray(at + 1, next < 0 ? undefined : next);
    const [from, to] = [entry.indexOf(MARK.tracks), entry.indexOf(MARK.endOfTracks)];
    // An erased file keeps its name, and loses its tracks.
    if (entry[0] !== MARK.unused && from > 0 && to > from + 1) {
      yield [nameAt(entry, 0, Math.min(from, 10)), [...entry.subarray(from + 1, to)]];
    }
    at = next;
  }
}

/** The ending of a file's name gives its type: .B1 is BASIC, .C1 is CODE, .A1 and .A$ are arrays. */
function typeOf(name: string, address: number, data: Uint8Array): DiskFile["type"] {
  const ending: string = /\.(\S\S?) *$/.exec(name)?.[1]?.toUpperCase() ?? "";
  // A screen also starts at 16384, but stops short of the system variables.
  if (CAPTURE_STARTS.includes(address) && holdsSystemVariables({ address, memory: data })) return "capture";
  if (ending.startsWith("A")) return ending === "A$" ? "characters" : "numbers";
  const isProgram: boolean = ending.startsWith("B") || (!ending.startsWith("C") && PROGRAM_STARTS.includes(address));
  return isProgram ? "program" : "code";
}

export function readLarken(image: Uint8Array): Disk {
  // A single-sided disk uses the even numbers only, and its image may hold just that side.
  const hasOneSide: boolean =
    image[CATALOGUE.sides] === 1 && image.length < 1.5 * image[CATALOGUE.tracks]! * TRACK_SIZE;
  const indexOf = (number: number): number => (hasOneSide ? number >> 1 : number);
  const files: DiskFile[] = [];
  const findings: Finding[] = [];
  for (const [listedName, numbers] of entries(image)) {
    const tracks: Uint8Array[] = numbers.map((number) => trackAt(image, indexOf(number)));
    const lost: number = tracks.findIndex(
      (track, i) => track[TRACK.mark] !== MARK.entry || track[TRACK.number] !== numbers[i],
    );
    if (lost === 0) {
      findings.push(leftOut(listedName, `its first track, ${numbers[0]}, is missing or was not read`));
      continue;
    }
    const first: Uint8Array = tracks[0]!;
    const [address, line, parameter2, length] = [TRACK.address, TRACK.line, TRACK.program, TRACK.length].map((at) =>
      uint(first, at, 2),
    ) as [number, number, number, number];
    const sizes: number[] = (lost < 0 ? tracks : tracks.slice(0, lost)).map((track) => uint(track, TRACK.held, 2));
    const data: Uint8Array = joined(
      sizes.map((size, i) => tracks[i]!.subarray(TRACK.data, TRACK.data + size)),
      sizes,
    );
    const name: string = nameAt(first, TRACK.name);
    const type: DiskFile["type"] = typeOf(name, address, data);
    const parameter1: number =
      type === "program" ? line : type === "numbers" || type === "characters" ? ARRAY_NAMES[type] : address;
    files.push({ type, name, length, parameter1, parameter2, data, offset: indexOf(numbers[0]!) * TRACK_SIZE });
  }
  return { title: nameAt(image, CATALOGUE.title, LONGEST_TITLE), files, findings };
}
