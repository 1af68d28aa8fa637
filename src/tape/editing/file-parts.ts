import type { Block } from "../blocks.ts";
import { createTape } from "../create.ts";
import { TapeError } from "../error.ts";
import { TapePlayer } from "../player.ts";
import { decodePulses } from "../recording/index.ts";
import { FLOW_KINDS, type Route, routeOf } from "../route.ts";
import { isSampled, MOST_DECODED_PULSES } from "../sampled.ts";
import type { Tape, TapeFile, TapeRecord } from "../tape.ts";
import { blocksWithNotes, replaceBlocks } from "./splice.ts";

/** A tape's blocks, cut between its files. */
export interface FileParts {
  /** What describes the whole tape, and comes before any file. */
  readonly preamble: readonly Block[];
  /** One for each file: its own blocks, with the notes before it and whatever signal follows it. */
  readonly parts: readonly (readonly Block[])[];
}

const ABOUT_TAPE: readonly Block["kind"][] = ["info", "hardware", "other"];
/** Between two files, these belong to the second. */
const LEADING: readonly Block["kind"][] = [...ABOUT_TAPE, "text", "message", "group", "loop", "level"];
const LEAPS: readonly Block["kind"][] = ["jump", "call", "return", "select"];

function recordsOf(tape: Tape, { headerRecord = -1, dataRecord = -1 }: TapeFile): TapeRecord[] {
  return [tape.records[headerRecord], tape.records[dataRecord]].filter((record) => record !== undefined);
}

function lastBlockOf(tape: Tape, file: TapeFile): number {
  return recordsOf(tape, file).at(-1)!.block;
}

/** The same files, in other blocks. */
function respelt(tape: Tape, blocks: readonly Block[]): Tape {
  const result: Tape = createTape(blocks);
  const isSame = ({ name, length }: TapeFile, index: number): boolean =>
    name === result.files[index]?.name && length === result.files[index].length;
  if (result.files.length === tape.files.length && tape.files.every(isSame)) return result;
  throw new TapeError("This tape's files cannot be taken apart: they share their blocks. Convert it to TAP first.", {
    code: "uneditable",
  });
}

function decoded(blocks: readonly Block[]): Block[] {
  const player: TapePlayer = new TapePlayer({ blocks });
  const pulses: number[] = [];
  let [first, level] = [0 as 0 | 1, -1];
  for (let length = player.next(); length > 0 && pulses.length < MOST_DECODED_PULSES; length = player.next()) {
    if (level < 0) first = player.level;
    if (player.level === level) pulses[pulses.length - 1]! += length;
    else pulses.push(length);
    level = player.level;
  }
  return decodePulses(pulses, { level: first });
}

/** The tape with these blocks, and the pulses or samples that adjoin them, turned into blocks of bytes. */
export function withBytesDecoded(tape: Tape, indexes: ReadonlySet<number>): Tape {
  const { blocks } = tape;
  const replacements: Map<number, Block[]> = new Map();
  for (const index of indexes) {
    if (replacements.has(index) || !isSampled(blocks[index]!)) continue;
    let [from, to] = [index, index];
    while (from > 0 && isSampled(blocks[from - 1]!)) from--;
    while (to < blocks.length && isSampled(blocks[to]!)) to++;
    for (let i = from; i < to; i++) replacements.set(i, i === from ? decoded(blocks.slice(from, to)) : []);
  }
  if (replacements.size === 0) return tape;
  return respelt(
    tape,
    replaceBlocks(blocks, (block, index) => replacements.get(index) ?? [block]),
  );
}

/** The tape with its recorded findings as notes among its blocks, where editing cannot lose them. */
export function withNotes(tape: Tape): Tape {
  const blocks: readonly Block[] = blocksWithNotes(tape);
  return blocks === tape.blocks ? tape : createTape(blocks);
}

/** The tape with its blocks in the order that they play, if a jump, a call or a loop ties its files together. */
export function withFlowWrittenOut(tape: Tape): Tape {
  const { blocks, files } = tape;
  const isTied: boolean =
    blocks.some(({ kind }) => LEAPS.includes(kind)) ||
    files.some((file) => routeOf(blocks).arrivals.has(lastBlockOf(tape, file)));
  if (!isTied) return tape;
  const { reached, unreached }: Route = routeOf(blocks);
  // A file that is played again is still one file.
  const unplayed: Set<number> = new Set(tape.records.map(({ block }) => block));
  const holdsBytes: Set<number> = new Set(unplayed);
  const isKept = (index: number): boolean =>
    holdsBytes.has(index) ? unplayed.delete(index) : ![...FLOW_KINDS, "select"].includes(blocks[index]!.kind);
  return respelt(
    tape,
    [...reached, ...unreached].filter(isKept).map((index) => blocks[index]!),
  );
}

/** Where a file's part begins, no earlier than `least`. */
function startOf({ blocks }: Tape, file: TapeFile, least: number): number {
  // A custom loader may want clicks or tones before its pilot. They are the pulses that no pause parts from it.
  const isLeading = ({ kind }: Block): boolean =>
    LEADING.includes(kind) || (!file.header && (kind === "pulses" || kind === "loop-end"));
  let start: number = file.block;
  while (start > least && isLeading(blocks[start - 1]!)) start--;
  return start;
}

export function cutIntoFiles(whole: Tape): FileParts {
  const plain: Tape = withFlowWrittenOut(withNotes(whole));
  const shared: number[] = plain.files.flatMap((file, i) =>
    i > 0 && file.block <= lastBlockOf(plain, plain.files[i - 1]!) ? [file.block] : [],
  );
  const tape: Tape = withBytesDecoded(plain, new Set(shared));
  const { blocks, files } = tape;
  // Where several tapes have been joined, each description belongs to the files that follow it.
  const isJoined: boolean = blocks.filter(({ kind }) => kind === "info").length > 1;
  const opening: readonly Block[] = blocks.slice(0, isJoined ? 0 : files[0]?.block);
  const preamble: Set<Block> = new Set(opening.filter(({ kind }) => ABOUT_TAPE.includes(kind)));
  const starts: number[] = files.map((file, i) =>
    i === 0 ? 0 : startOf(tape, file, lastBlockOf(tape, files[i - 1]!) + 1),
  );
  const parts: Block[][] = starts.map((start, i) =>
    blocks.slice(start, starts[i + 1]).filter((block) => !preamble.has(block)),
  );
  return { preamble: [...preamble], parts };
}
