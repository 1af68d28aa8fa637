import type { Block, DataBlock, InfoField } from "../blocks.ts";
import { ByteWriter } from "../bytes.ts";
import { isRomExact } from "../rom-format.ts";
import type { Tape } from "../tape.ts";
import { latin1Bytes } from "../text.ts";
import { asRead } from "./as-read.ts";
import type { Losses } from "./losses.ts";
import { COMMENT_ID, INFO_NAMES, TZX, TZX_SIGNATURE } from "./tzx-layout.ts";
import { LONGEST_WORD, TzxBlocks, writePause, writePulses, writeRecording, writeSymbols } from "./tzx-signal.ts";

const VERSION: readonly number[] = [1, 20];
const LONGEST_TEXT: number = 255;

function writeData(out: TzxBlocks, block: DataBlock): void {
  const { data, timing, usedBits } = block;
  const { pilot, pilotCount, sync, zero, one } = timing;
  const pause: number = Math.min(Math.round(block.pauseMs), LONGEST_WORD);
  if (isRomExact(block) && data.length <= LONGEST_WORD) out.begin(TZX.standard).uint(pause, 2).sized(data, 2);
  else if (sync.length === 2 && pilotCount <= LONGEST_WORD) {
    const body: ByteWriter = out.begin(TZX.turbo).words([pilot, ...sync, zero, one, pilotCount]);
    body.uint(usedBits, 1).uint(pause, 2).sized(data, 3);
  } else {
    writePulses(out, [[pilot, pilotCount], ...sync.map((length) => [length, 1] as const)]);
    out.begin(TZX.pureData).words([zero, one]).uint(usedBits, 1).uint(pause, 2).sized(data, 3);
  }
  writePause(out, Math.round(block.pauseMs) - pause);
}

/** Returns what was lost, if anything. `target` turns an offset in the tape's blocks into one in the file's. */
function writeBlock(out: TzxBlocks, block: Block, target: (by: number) => number): string | undefined {
  const source: Uint8Array | undefined = asRead(block, "tzx");
  if (source) return void out.begin(source[0]!).bytes(source.subarray(1));
  let loss: string | undefined;
  const text = (from: string): Uint8Array => {
    if (from.length > LONGEST_TEXT || /[^\0-\xff]/.test(from)) loss = "text that is long, or not in Latin letters";
    return latin1Bytes(from).subarray(0, LONGEST_TEXT);
  };
  const list = <T>(id: number, entries: readonly T[], write: (body: ByteWriter, entry: T) => void): void => {
    const body: ByteWriter = new ByteWriter().uint(Math.min(entries.length, 250), 1);
    for (const entry of entries.slice(0, 250)) write(body, entry);
    if (entries.length > 250) loss = "so long a list";
    out.begin(id).sized(body.finish(), 2);
  };
  const field = (body: ByteWriter, { name, text: value }: InfoField): void => {
    const id: number = INFO_NAMES.indexOf(name);
    body.uint(id < 0 ? COMMENT_ID : id, 1).sized(text(id < 0 && name !== "Comment" ? `${name}: ${value}` : value), 1);
  };

  switch (block.kind) {
    case "data":
      writeData(out, block);
      break;
    case "pulses":
    case "pause":
    case "samples":
    case "csw":
      writeRecording(out, block);
      break;
    case "symbols":
      writeSymbols(out, block);
      break;
    case "stop":
      if (block.only48K) out.begin(TZX.stop48K).uint(0, 4);
      else out.begin(TZX.pause).uint(0, 2);
      break;
    case "level":
      out.begin(TZX.level).sized([block.level], 4);
      break;
    case "jump":
      out.begin(TZX.jump).uint(target(block.by), 2);
      break;
    case "loop":
      out.begin(TZX.loop).uint(block.passes, 2);
      break;
    case "call":
      out.begin(TZX.call).uint(block.by.length, 2).words(block.by.map(target));
      break;
    case "select":
      list(TZX.select, block.choices, (body, choice) => body.uint(target(choice.by), 2).sized(text(choice.text), 1));
      break;
    case "loop-end":
    case "return":
    case "group-end":
      out.begin({ "loop-end": TZX.loopEnd, return: TZX.return, "group-end": TZX.groupEnd }[block.kind]);
      break;
    case "group":
    case "text":
      out.begin(TZX[block.kind]).sized(text(block.text), 1);
      break;
    case "message":
      out.begin(TZX.message).uint(block.showSeconds, 1).sized(text(block.text), 1);
      break;
    case "info":
      if (block.fields.length > 0) list(TZX.archive, block.fields, field);
      break;
    case "hardware":
      out
        .begin(TZX.hardware)
        .uint(block.entries.length, 1)
        .bytes(block.entries.flatMap(({ type, id, use }) => [type, id, use]));
      break;
    case "other":
      if (block.format !== "tzx" || block.raw.length === 0) return "a block that is unknown or cut off";
      out.begin(block.raw[0]!).bytes(block.raw.subarray(1));
  }
  return loss;
}

export function writeTzx(tape: Tape, losses: Losses): Uint8Array {
  const { blocks } = tape;
  const write = (starts: readonly number[], onLoss?: Losses): { out: TzxBlocks; starts: number[] } => {
    const out: TzxBlocks = new TzxBlocks();
    out.bytes(latin1Bytes(TZX_SIGNATURE)).bytes(VERSION);
    const found: number[] = blocks.map((block, index) => {
      const start: number = out.count;
      const loss: string | undefined = writeBlock(out, block, (by) => (starts[index + by] ?? start + by) - start);
      if (loss) onLoss?.add(loss, index);
      return start;
    });
    return { out, starts: [...found, out.count] };
  };
  // One block of ours can be several of TZX's, so offsets are only known after a first pass.
  const hasOffsets: boolean = blocks.some(({ kind }) => kind === "jump" || kind === "call" || kind === "select");
  return write(hasOffsets ? write([]).starts : [], losses).out.finish();
}
