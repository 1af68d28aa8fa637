import { hasText, uint } from "../bytes.ts";
import { FILE_TYPES } from "../rom-format.ts";
import type { Finding } from "../tape.ts";
import { BLANK, type Disk, type DiskFile, joined, leftOut, nameAt, TRACK_SIZE, trackAt } from "./disk.ts";

// Track 0 has the boot code, a map of the tracks in use, and the catalogue. An entry begins with a tape's header, and
// so does its file's first track.

/** JR over the disk's name, and then JP into the interface's ROM. */
const BOOT = { start: "\x18\x0e", title: 6, jumpAt: 16, jump: "\xc3\x39\x35" } as const;
const ENTRIES: number = 0x220;
const ENTRY = { name: 1, length: 11, parameter1: 13, parameter2: 15, tracks: 17, size: 32 } as const;
/** After a tape's four types. A screen has no header, and saved variables are a program with no lines. */
const TYPE = { screen: 4, variables: 8 } as const;
const SECOND_SIDE: number = 0x80;
const SCREEN = { length: 6912, addresses: [16_384, 24_576], tracks: 2 } as const;
/** In a header's field that is not used. */
const NONE: number = 0x8000;

type Layout = (track: number) => number;

export function isAerco(image: Uint8Array): boolean {
  return hasText(image, 0, BOOT.start) && hasText(image, BOOT.jumpAt, BOOT.jump);
}

function entriesOf(image: Uint8Array): Uint8Array[] {
  const entries: Uint8Array[] = [];
  for (let at = ENTRIES; at + ENTRY.size <= Math.min(image.length, TRACK_SIZE); at += ENTRY.size) {
    const entry: Uint8Array = image.subarray(at, at + ENTRY.size);
    if (entry[0]! <= TYPE.variables && entry[ENTRY.name] !== 0 && entry[ENTRY.name] !== BLANK && entry[ENTRY.tracks])
      entries.push(entry);
  }
  return entries;
}

function isHeaderOf(entry: Uint8Array, track: Uint8Array): boolean {
  return track[0] === entry[0] && nameAt(track, ENTRY.name) === nameAt(entry, ENTRY.name);
}

/** An image has the two sides of each track together, or one side after the other. The files' headers show which. */
function layoutOf(image: Uint8Array, entries: readonly Uint8Array[]): Layout {
  const half: number = Math.round(image.length / TRACK_SIZE / 2);
  const together: Layout = (track) => 2 * (track % SECOND_SIDE) + (track < SECOND_SIDE ? 0 : 1);
  const inTurn: Layout = (track) => (track < SECOND_SIDE ? track : track - SECOND_SIDE + half);
  const found = (layout: Layout): number =>
    entries.filter((entry) => isHeaderOf(entry, trackAt(image, layout(entry[ENTRY.tracks]!)))).length;
  return found(together) > found(inTurn) ? together : inTurn;
}

export function readAerco(image: Uint8Array): Disk {
  const entries: Uint8Array[] = entriesOf(image);
  const layout: Layout = layoutOf(image, entries);
  const files: DiskFile[] = [];
  const findings: Finding[] = [];
  for (const entry of entries) {
    const [code, name] = [entry[0]!, nameAt(entry, ENTRY.name)];
    const list: number[] = [...entry.subarray(ENTRY.tracks)];
    const indexes: number[] = (list.includes(0) ? list.slice(0, list.indexOf(0)) : list).map(layout);
    const tracks: Uint8Array[] = indexes.map((index) => trackAt(image, index));
    const offset: number = indexes[0]! * TRACK_SIZE;
    if (code === TYPE.screen) {
      // In 64 columns there are two display files.
      SCREEN.addresses.slice(0, Math.ceil(tracks.length / SCREEN.tracks)).forEach((parameter1, i) => {
        const data: Uint8Array = joined(tracks.slice(i * SCREEN.tracks, (i + 1) * SCREEN.tracks));
        files.push({ type: "code", name, length: SCREEN.length, parameter1, parameter2: NONE, data, offset });
      });
    } else if (code > TYPE.screen && code < TYPE.variables) {
      findings.push(leftOut(name, "it is the memory of a cartridge, which no tape can load", "warning"));
    } else if (!isHeaderOf(entry, tracks[0]!)) {
      findings.push(leftOut(name, "its first track is missing or was not read"));
    } else {
      const word = (field: number): number => uint(entry, field, 2);
      const fields =
        code === TYPE.variables
          ? ({ type: "program", parameter1: NONE, parameter2: 0 } as const)
          : { type: FILE_TYPES[code]!, parameter1: word(ENTRY.parameter1), parameter2: word(ENTRY.parameter2) };
      files.push({ ...fields, name, length: word(ENTRY.length), data: joined(tracks).subarray(ENTRY.tracks), offset });
    }
  }
  return { title: nameAt(image, BOOT.title), files, findings };
}
