import { badArgument, checkIsTape } from "../arguments.ts";
import { type Block, type InfoField, isSound, T_STATES_PER_MS } from "../blocks.ts";
import { createTape } from "../create.ts";
import { TapeError } from "../error.ts";
import { HEADER_BLOCK_LENGTH, STANDARD_PAUSE_MS, xorOf } from "../rom-format.ts";
import { routeOf } from "../route.ts";
import type { Tape, TapeFile } from "../tape.ts";
import { counted, latin1Bytes } from "../text.ts";
import { cutIntoFiles, type FileParts, withBytesDecoded, withFlowWrittenOut, withNotes } from "./file-parts.ts";
import { headerName } from "./names.ts";
import { replaceBlocks } from "./splice.ts";

/** Changes to a tape. Files are given by their indexes in the tape as it was. */
export interface TapeEdits {
  /** The files to keep, in their new order. Default: all. */
  readonly keep?: readonly number[];
  /** New names, of up to ten Spectrum characters. */
  readonly rename?: Readonly<Record<number, string>>;
  /** These describe the whole tape, in a TZX or PZX. An empty one is taken out. */
  readonly title?: string;
  readonly author?: string;
  readonly year?: string;
}

const GAP: Block = { kind: "pause", tstates: STANDARD_PAUSE_MS * T_STATES_PER_MS };
const NAME_AT: number = 2;
const NAME_LENGTH: number = 10;

function fileAt({ files }: Tape, index: number): TapeFile {
  const file: TapeFile | undefined = files[index];
  if (file) return file;
  throw new TapeError(`There is no file ${index + 1}: the tape has ${counted(files.length, "file")}.`, {
    code: "no-file",
  });
}

/** A header with another name. If its checksum was wrong, it still is. */
function renamedHeader(header: Uint8Array, name: string): Uint8Array {
  const data: Uint8Array = header.slice();
  data.set(latin1Bytes(headerName(name).padEnd(NAME_LENGTH)), NAME_AT);
  data[HEADER_BLOCK_LENGTH - 1]! ^= xorOf(data) ^ xorOf(header);
  return data;
}

function renamed(original: Tape, rename: NonNullable<TapeEdits["rename"]>): Tape {
  const indexes: number[] = Object.keys(rename).map(Number);
  if (indexes.length === 0) return original;
  const headerBlock = (tape: Tape, index: number): number => {
    const record = tape.records[fileAt(tape, index).headerRecord ?? -1];
    if (record) return record.block;
    throw new TapeError(`File ${index + 1} has no header, so it has no name to change.`, { code: "no-header" });
  };
  const tape: Tape = withBytesDecoded(original, new Set(indexes.map((index) => headerBlock(original, index))));
  const names: Map<number, string> = new Map(indexes.map((index) => [headerBlock(tape, index), rename[index]!]));
  return createTape(
    tape.blocks.map((block, index) => {
      const name: string | undefined = names.get(index);
      return name !== undefined && "data" in block ? { ...block, data: renamedHeader(block.data, name) } : block;
    }),
  );
}

/** Without a pause, a loader would hear the next file's pilot tone as more of this one. */
function closed(blocks: readonly Block[]): readonly Block[] {
  const last: Block | undefined = blocks.findLast((block) => isSound(block) || block.kind === "stop");
  const isOpen: boolean = last !== undefined && (last.kind === "pulses" || ("pauseMs" in last && last.pauseMs === 0));
  return isOpen ? [...blocks, GAP] : blocks;
}

/** Leaves out the start or the end of a group whose other end has gone. */
function withWholeGroups(blocks: readonly Block[]): Block[] {
  const whole: Set<number> = new Set();
  let start: number | undefined;
  blocks.forEach(({ kind }, index) => {
    if (kind === "group-end" && start !== undefined) whole.add(start).add(index);
    if (kind === "group" || kind === "group-end") start = kind === "group" ? index : undefined;
  });
  return blocks.filter(({ kind }, index) => (kind !== "group" && kind !== "group-end") || whole.has(index));
}

function blocksOf({ preamble, parts }: FileParts, keep: readonly number[]): Block[] {
  const kept = keep.flatMap((file, i) =>
    i + 1 < keep.length && keep[i + 1] !== file + 1 ? closed(parts[file]!) : parts[file]!,
  );
  return withWholeGroups([...preamble, ...kept]);
}

function described(blocks: readonly Block[], changes: Readonly<Record<string, string | undefined>>): readonly Block[] {
  const given = Object.entries(changes).filter((entry): entry is [string, string] => entry[1] !== undefined);
  if (given.length === 0) return blocks;
  const at: number = blocks.findIndex((block) => block.kind === "info" || isSound(block));
  const old: Block | undefined = blocks[at];
  const fields: InfoField[] = [
    ...given.filter(([, text]) => text !== "").map(([name, text]) => ({ name, text })),
    ...(old?.kind === "info" ? old.fields.filter(({ name }) => changes[name] === undefined) : []),
  ];
  const info: Block[] = fields.length > 0 ? [{ kind: "info", fields }] : [];
  if (old?.kind !== "info") return [...info, ...blocks];
  return replaceBlocks(blocks, (block, index) => (index === at ? info : [block]));
}

/** A tape of blocks that are no longer where their file had them. */
function tapeOf(blocks: readonly Block[]): Tape {
  return createTape(blocks.map(({ offset: _, ...block }) => block));
}

/** A tape with its files chosen, put in order or renamed. The blocks that are not touched stay as they were. */
export function editTape(original: Tape, { keep, rename = {}, title, author, year }: TapeEdits): Tape {
  checkIsTape("The tape of editTape", original);
  for (const index of keep ?? []) fileAt(original, index);
  const tape: Tape = renamed(withNotes(original), rename);
  const isAll: boolean = !keep || (keep.length === tape.files.length && keep.every((file, i) => file === i));
  const blocks: readonly Block[] = isAll ? tape.blocks : blocksOf(cutIntoFiles(tape), keep!);
  return tapeOf(described(blocks, { Title: title, Author: author, Year: year }));
}

/** One tape for each group of files. The title of a whole that has several becomes the origin of each. */
export function cutTape(tape: Tape, groups: readonly (readonly number[])[]): Tape[] {
  if (groups.length === 1) return [editTape(tape, { keep: groups[0] })];
  const { preamble, parts } = cutIntoFiles(tape);
  const asOrigin = (field: InfoField): InfoField => (field.name === "Title" ? { ...field, name: "Origin" } : field);
  const each: Block[] = preamble.map((block) =>
    block.kind === "info" ? { kind: "info", fields: block.fields.map(asOrigin) } : block,
  );
  return groups.map((files) => tapeOf(blocksOf({ preamble: each, parts }, files)));
}

/** One tape that plays these in turn. */
export function joinTapes(tapes: readonly Tape[]): Tape {
  if (!Array.isArray(tapes)) throw badArgument("The tapes of joinTapes", "in one array");
  return tapeOf(
    tapes.flatMap((each, index) => {
      const tape: Tape = withNotes(checkIsTape("Each tape of joinTapes", each));
      if (index === tapes.length - 1) return tape.blocks;
      // A tape that goes round for ever would never come to the next.
      return closed((routeOf(tape.blocks).endlessAt === undefined ? tape : withFlowWrittenOut(tape)).blocks);
    }),
  );
}
