import { uint } from "../bytes.ts";
import { OLIGER_CAPTURE } from "../capture.ts";
import { FILE_TYPES } from "../rom-format.ts";
import type { Finding } from "../tape.ts";
import { type Disk, type DiskFile, joined, leftOut, nameAt, TRACK_SIZE, trackAt } from "./disk.ts";

// Track 0 has "file 0", a short BASIC menu, and from version 2 of JLO SAFE a catalogue. A file's tracks are consecutive.

const CATALOGUE = { tracks: 0x600, sides: 0x601, total: 0x602, title: 0x610, entries: 0x620 } as const;
const ENTRY = { type: 10, length: 11, parameter1: 13, parameter2: 15, track: 17, side: 18, size: 20 } as const;
const MENU = { length: 0, program: 2, lines: 4, end: 0x600 } as const;
const END_OF_ENTRIES: number = 0x80;
const LAST_TYPE: number = 7;
const TITLE_LENGTH: number = 16;
const FEWEST_TRACKS: number = 10;
/** `LOAD /`, by which a menu loads a file. */
const [LOAD, SLASH] = [0xef, 0x2f];
const ENTER: number = 0x0d;

/** The count of tracks for files is that of both sides, less the catalogue's own. */
function hasCatalogue(image: Uint8Array): boolean {
  const [tracks = 0, sides = 0, total] = image.subarray(CATALOGUE.tracks, CATALOGUE.total + 1);
  const first: Uint8Array = image.subarray(CATALOGUE.entries);
  const hasEntry: boolean = first[ENTRY.type]! <= LAST_TYPE && first[ENTRY.track]! < tracks;
  const isGeometry: boolean = tracks >= FEWEST_TRACKS && (sides === 1 || sides === 2) && total === tracks * sides - 1;
  return isGeometry && (hasEntry || first[0] === END_OF_ENTRIES);
}

function menuOf(image: Uint8Array): DiskFile | undefined {
  const [length, parameter2] = [uint(image, MENU.length, 2), uint(image, MENU.program, 2)];
  const data: Uint8Array = image.subarray(MENU.lines, MENU.lines + length);
  const isProgram: boolean = MENU.lines + length <= MENU.end && parameter2 <= length && data[parameter2 - 1] === ENTER;
  if (!isProgram || !data.some((byte, at) => byte === LOAD && data[at + 1] === SLASH)) return undefined;
  return { type: "program", name: "file 0", length, parameter1: 0, parameter2, data, offset: 0 };
}

export function isOliger(image: Uint8Array): boolean {
  return hasCatalogue(image) || menuOf(image) !== undefined;
}

export function readOliger(image: Uint8Array): Disk {
  if (!hasCatalogue(image)) {
    const message: string =
      "This disk is of version 1 of Oliger's system, which has no catalogue. Only its menu is read, and not the numbered memory captures.";
    return { title: "", files: [menuOf(image)!], findings: [{ severity: "warning", code: "disk", message }] };
  }
  // The image of a single-sided disk may have the empty side too.
  const sidesInImage: number = image.length < 1.5 * image[CATALOGUE.tracks]! * TRACK_SIZE ? image[CATALOGUE.sides]! : 2;
  const step: number = sidesInImage / image[CATALOGUE.sides]!;
  const files: DiskFile[] = [];
  const findings: Finding[] = [];
  const [held, promised] = [Math.floor(image.length / TRACK_SIZE), image[CATALOGUE.total]! + 1];
  if (held < 0.75 * promised) {
    const message: string = `The image has ${held} of the disk's ${promised} tracks. If it was made in a drive that steps over every other track, its files are wrong.`;
    findings.push({ severity: "warning", code: "disk", message });
  }
  const end: number = Math.min(image.length, TRACK_SIZE) - ENTRY.size;
  for (let at = CATALOGUE.entries; at <= end && image[at] !== END_OF_ENTRIES; at += ENTRY.size) {
    const word = (field: number): number => uint(image, at + field, 2);
    const [name, length, code] = [nameAt(image, at), word(ENTRY.length), image[at + ENTRY.type]!];
    const isCapture: boolean = length === OLIGER_CAPTURE.length && code !== FILE_TYPES.indexOf("code");
    const type: DiskFile["type"] | undefined = isCapture ? "capture" : FILE_TYPES[code];
    const first: number = image[at + ENTRY.track]! * sidesInImage + (image[at + ENTRY.side] ? 1 : 0);
    const tracks: Uint8Array[] = Array.from({ length: Math.ceil(length / TRACK_SIZE) }, (_, i) =>
      trackAt(image, first + i * step),
    );
    const parameter1: number = isCapture ? OLIGER_CAPTURE.address : word(ENTRY.parameter1);
    if (!type) findings.push(leftOut(name, `it is of type ${code}, which no tape has`, "warning"));
    else
      files.push({
        type,
        name,
        length,
        parameter1,
        parameter2: word(ENTRY.parameter2),
        data: joined(tracks),
        offset: first * TRACK_SIZE,
      });
  }
  return { title: nameAt(image, CATALOGUE.title, TITLE_LENGTH), files, findings };
}
