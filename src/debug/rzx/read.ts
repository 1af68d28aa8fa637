import { Unzlib } from "fflate";
import { joinBytes, viewOf } from "../../bytes.ts";
import { JszxError } from "../../errors.ts";
import { readSnapshot } from "../../snapshot/index.ts";
import type { BoardState } from "../../ula/index.ts";
import {
  BLOCK,
  CREATOR,
  FILE_HEADER,
  FLAG,
  FRAME_HEADER_SIZE,
  INPUT,
  MINOR_VERSION,
  SAME_READS,
  SIGNATURE,
  SNAPSHOT,
} from "./layout.ts";

/** A recording, ready to play. A frame is the stretch from one interrupt to the next. */
export interface Rzx {
  readonly creator: string;
  /** The T-state at which it starts. */
  readonly tstate: number;
  /** By frame: how many opcodes are fetched, and where in `data` the bytes that its INs read are. */
  readonly fetches: Uint16Array;
  readonly readCounts: Uint16Array;
  readonly readsAt: Uint32Array;
  readonly data: Uint8Array;
  /** By the frame that each comes before. They are unpacked when their turn comes. */
  readonly snapshots: ReadonlyMap<number, () => BoardState>;
}

const MOST_UNPACKED = 256_000_000;
const LARGEST_SNAPSHOT = 2_000_000;
/** Deflate packs a thousandfold at best, so a step of this size cannot take us far past a limit. */
const INFLATE_STEP = 4096;

const damaged = (why: string): JszxError => new JszxError(`This RZX recording is damaged: ${why}.`);

function isRzx(bytes: Uint8Array): boolean {
  return SIGNATURE.every((byte, index) => bytes[index] === byte);
}

function textAt(block: Uint8Array, at: number, length: number): string {
  return String.fromCharCode(...block.subarray(at, at + length))
    .replace(/[^ -~].*/s, "")
    .trim();
}

function unpack(bytes: Uint8Array, flags: number, limit: number, what: string): Uint8Array {
  if (!(flags & FLAG.compressed)) return bytes;
  const pieces: Uint8Array[] = [];
  let size = 0;
  const inflater = new Unzlib((piece) => {
    pieces.push(piece);
    size += piece.length;
  });
  try {
    for (let at = 0; at < bytes.length && size <= limit; at += INFLATE_STEP) {
      inflater.push(bytes.subarray(at, at + INFLATE_STEP), at + INFLATE_STEP >= bytes.length);
    }
  } catch {
    throw damaged(`${what} cannot be unpacked`);
  }
  if (size > limit) throw damaged(`${what} would unpack to more than ${Math.ceil(limit / 1e6)} MB`);
  return joinBytes(pieces);
}

function* blocksOf(file: Uint8Array): Generator<Uint8Array> {
  const headers: Record<number, number> = {
    [CREATOR.id]: CREATOR.size,
    [SNAPSHOT.id]: SNAPSHOT.size,
    [INPUT.id]: INPUT.size,
  };
  // A few bytes too few to be a block are padding.
  for (let at: number = FILE_HEADER.size; at + BLOCK.size <= file.length; ) {
    const length = viewOf(file).getUint32(at + BLOCK.length, true);
    if (at + length > file.length) throw damaged(`it is cut off in the block at byte ${at}`);
    if (length < (headers[file[at]!] ?? BLOCK.size)) throw damaged(`the block at byte ${at} is too short`);
    yield file.subarray(at, at + length);
    at += length;
  }
}

function snapshotIn(block: Uint8Array): () => BoardState {
  const flags = viewOf(block).getUint32(SNAPSHOT.flags, true);
  if (flags & FLAG.external) {
    throw new JszxError("This RZX recording keeps its snapshot in another file. Use one with the snapshot embedded.");
  }
  const name = `snapshot.${textAt(block, SNAPSHOT.extension, 4)}`;
  return () => readSnapshot(unpack(block.subarray(SNAPSHOT.size), flags, LARGEST_SNAPSHOT, "a snapshot"), name).state;
}

/** Finds each frame in the unpacked input blocks, which lie end to end in `data`. */
function indexFrames(
  data: Uint8Array,
  runs: readonly { frames: number; bytes: number }[],
  total: number,
): Pick<Rzx, "fetches" | "readCounts" | "readsAt"> {
  const [fetches, readCounts, readsAt] = [new Uint16Array(total), new Uint16Array(total), new Uint32Array(total)];
  const view = viewOf(data);
  let [frame, end] = [0, 0];
  for (const run of runs) {
    let at = end;
    end += run.bytes;
    for (const last = frame + run.frames; frame < last; frame++) {
      if (at + FRAME_HEADER_SIZE > end) throw damaged(`it is cut off at frame ${frame + 1}`);
      const count = view.getUint16(at + 2, true);
      fetches[frame] = view.getUint16(at, true);
      at += FRAME_HEADER_SIZE;
      readCounts[frame] = count === SAME_READS ? (readCounts[frame - 1] ?? 0) : count;
      readsAt[frame] = count === SAME_READS ? (readsAt[frame - 1] ?? 0) : at;
      if (count !== SAME_READS) at += count;
      if (at > end) throw damaged(`it is cut off at frame ${frame + 1}`);
    }
  }
  return { fetches, readCounts, readsAt };
}

export function readRzx(file: Uint8Array): Rzx {
  if (!isRzx(file)) throw new JszxError('This is not an RZX recording: it does not begin with "RZX!".');
  if (file.length < FILE_HEADER.size) throw damaged("it is cut off in its header");
  const [major, minor] = [file[FILE_HEADER.major]!, file[FILE_HEADER.minor]!];
  if (major !== 0 || minor < MINOR_VERSION) {
    throw new JszxError(`This recording is in RZX ${major}.${minor}, and only 0.12 and 0.13 can be played.`);
  }
  const snapshots = new Map<number, () => BoardState>();
  const runs: { frames: number; bytes: number; data: Uint8Array }[] = [];
  let [creator, tstate, total, room] = ["", 0, 0, MOST_UNPACKED];
  for (const block of blocksOf(file)) {
    if (block[0] === CREATOR.id) creator = textAt(block, CREATOR.name, CREATOR.nameLength);
    if (block[0] === SNAPSHOT.id) snapshots.set(total, snapshotIn(block));
    if (block[0] !== INPUT.id) continue;
    const view = viewOf(block);
    const [frames, flags] = [view.getUint32(INPUT.frames, true), view.getUint32(INPUT.flags, true)];
    if (flags & FLAG.encrypted)
      throw new JszxError("This RZX recording is encrypted for a contest, and cannot be played.");
    const data = unpack(block.subarray(INPUT.size), flags, room, "its frames");
    if (frames * FRAME_HEADER_SIZE > data.length)
      throw damaged(`it has fewer than the ${frames} frames that it claims`);
    if (total === 0) tstate = view.getUint32(INPUT.tstate, true);
    runs.push({ frames, bytes: data.length, data });
    total += frames;
    room -= data.length;
  }
  if (total === 0) throw damaged("it has no frames");
  if (!snapshots.has(0)) throw new JszxError("This RZX recording has no snapshot to start from, and cannot be played.");
  const data = joinBytes(runs.map((run) => run.data));
  return { creator, tstate, snapshots, data, ...indexFrames(data, runs, total) };
}
