import { sameBytes } from "../../bytes.ts";
import type { Tape, TapeFile } from "../../tape/index.ts";
import type { BlockRequest, FileRequest } from "./rom-routines.ts";

/** A file on the inserted tape or on the user's own, by its index in that tape's `files`. */
export interface FileRef {
  own: boolean;
  index: number;
}

/** The two tapes, and what has happened to them lately. */
export interface Shelf {
  inserted: Tape | undefined;
  /** The first record of the inserted tape that has not yet passed the head. */
  nextRecord: number;
  own: Tape;
  /** The first block of the user's tape that was saved since the inserted tape was started. */
  firstFresh: number;
  /** The file that BASIC was last given, and the last that was a program. */
  lastFile: FileRef | undefined;
  lastProgram: FileRef | undefined;
}

export function fileOf(shelf: Pick<Shelf, "own" | "inserted">, ref: FileRef): TapeFile {
  return (ref.own ? shelf.own : shelf.inserted!).files[ref.index]!;
}

/** Every file of a type: the inserted tape's in their order, and the user's from the newest back. */
function filesOfType(shelf: Shelf, type: FileRequest["type"]): { inserted: FileRef[]; own: FileRef[] } {
  const refs = (tape: Tape | undefined, own: boolean): FileRef[] =>
    (tape?.files ?? []).flatMap((file, index) =>
      // A SAVE that was broken off after its header has left nothing to load, and the ROM cannot read a memory capture.
      file.type === type && !file.capture && (!own || file.dataRecord !== undefined) ? [{ own, index }] : [],
    );
  return { inserted: refs(shelf.inserted, false), own: refs(shelf.own, true).reverse() };
}

function isSameFile(a: TapeFile, b: TapeFile): boolean {
  return a.type === b.type && a.header?.name === b.header?.name && sameBytes(a.data, b.data);
}

/** Where a file is now. Its index on the user's tape changes when another is erased, so it is found by its contents. */
export function findSameFile(shelf: Shelf, file: TapeFile): FileRef | undefined {
  const { inserted, own } = filesOfType(shelf, file.header!.type);
  return [...inserted, ...own].find((ref) => isSameFile(fileOf(shelf, ref), file));
}

/** Whether the other tape has a different file of this one's name and type, and no copy of this one. */
export function hasNamesake(shelf: Shelf, ref: FileRef): boolean {
  const file = fileOf(shelf, ref);
  const { inserted, own } = filesOfType(shelf, file.header!.type);
  const namesakes = (ref.own ? inserted : own)
    .map((other) => fileOf(shelf, other))
    .filter((other) => other.header!.name === file.header!.name);
  // Of the user's own, only the newest can be had by that name.
  const rivals = ref.own ? namesakes : namesakes.slice(0, 1);
  return rivals.length > 0 && !rivals.some((other) => isSameFile(other, file));
}

/** The file that a request is for, if either tape has it under that name. */
export function findFile(shelf: Shelf, request: FileRequest): FileRef | undefined {
  const all = filesOfType(shelf, request.type);
  const fits = (ref: FileRef): boolean =>
    request.name === undefined || fileOf(shelf, ref).header!.name === request.name;
  const own = all.own.filter(fits);
  const inserted = all.inserted.filter(fits);
  const ahead = inserted.find((ref) => fileOf(shelf, ref).headerRecord! >= shelf.nextRecord);
  const next = ahead && fileOf(shelf, ahead).headerRecord === shelf.nextRecord ? ahead : undefined;
  const fresh = own.find((ref) => fileOf(shelf, ref).block >= shelf.firstFresh);
  // The ROM would pass over a damaged header, and we would wind back to it for ever.
  const behind = inserted.find((ref) => {
    const header = shelf.inserted!.records[fileOf(shelf, ref).headerRecord!]!;
    return header.standard && header.checksumOk;
  });

  if (request.isVerify && own[0]) return own[0];
  // A person who types a name means their own latest work. A program means the file that follows it on its tape.
  if (request.name !== undefined && !request.byProgram) return own[0] ?? ahead ?? behind;
  if (request.name !== undefined) return fresh ?? next ?? own[0] ?? ahead ?? behind;
  if (!request.byProgram) return fresh ?? ahead ?? own[0] ?? behind;
  // A program that says LOAD "" means its own next part. At the end of the tape it wants another side, not this again.
  const { lastFile } = shelf;
  const following = lastFile?.own ? own.findLast((ref) => ref.index > lastFile.index) : undefined;
  return following ?? next ?? fresh ?? ahead ?? (request.type === "program" ? undefined : own[0]);
}

/** The name rule: the files that could stand in for one whose name is nowhere. One means that there is no doubt. */
export function findStandIns(
  shelf: Shelf,
  request: FileRequest & { name: string },
  playAs: string | undefined,
): FileRef[] {
  const { inserted, own } = filesOfType(shelf, request.type);
  const nameOf = (ref: FileRef): string => fileOf(shelf, ref).header!.name;
  if (inserted.some((ref) => nameOf(ref) === request.name)) return [];
  const caller = request.byProgram ? shelf.lastProgram : undefined;
  const byName = new Map<string, FileRef[]>();
  for (const ref of [...inserted, ...own]) {
    // A program that asks for a missing program is not asking for itself.
    if (caller?.own === ref.own && caller.index === ref.index) continue;
    const key = `${ref.own} ${nameOf(ref)}`;
    const known = byName.get(key);
    // A tape repeats a file in case one copy is bad, but each thing that the user saved under one name is a choice.
    if (!known) byName.set(key, [ref]);
    else if (ref.own && !known.some((other) => isSameFile(fileOf(shelf, other), fileOf(shelf, ref)))) known.push(ref);
  }
  const newest = [...byName.values()].map((refs) => refs[0]!);
  const exact = newest.findLast((ref) => fileOf(shelf, ref).name === playAs);
  const chosen = exact ?? newest.findLast((ref) => fileOf(shelf, ref).name.toLowerCase() === playAs?.toLowerCase());
  if (chosen) return [chosen];
  const candidates = [...byName.values()].flat();
  const alike = candidates.filter((ref) => nameOf(ref).toLowerCase() === request.name.toLowerCase());
  return alike.length > 0 ? alike : candidates;
}

/** The record of the user's tape that machine code means when it calls LD-BYTES for itself, if it means one. */
export function findOwnRecord(shelf: Shelf, request: BlockRequest): number | undefined {
  const fits = ({ data }: { data: Uint8Array }): boolean =>
    data[0] === request.flag && data.length === request.length + 2;
  const index = shelf.own.records.findLastIndex(fits);
  const record = shelf.own.records[index];
  if (!record) return undefined;
  const next = shelf.inserted?.records[shelf.nextRecord];
  const isFresh = record.block >= shelf.firstFresh;
  if (!next || (isFresh && request.isVerify)) return index;
  // Every header fits a request for one, so the fit says nothing.
  const isHeader = shelf.own.files.some((file) => file.headerRecord === index);
  return isFresh && !isHeader && !fits(next) ? index : undefined;
}
