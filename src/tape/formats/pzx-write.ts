import {
  type Block,
  bitCount,
  type DataBlock,
  type InfoField,
  type Level,
  type SymbolsBlock,
  type TapeSymbol,
} from "../blocks.ts";
import { ByteWriter } from "../bytes.ts";
import { steer } from "../flow.ts";
import { MAX_IMAGE_BYTES, tooLargeAs } from "../limits.ts";
import { closingEdge } from "../pauses.ts";
import {
  enterBlock,
  enterStage,
  opposite,
  STAGE_BODY,
  STAGE_CLOSING,
  STAGE_DONE,
  startOfBlock,
  type TapePosition,
} from "../position.ts";
import { soundPulse } from "../pulses.ts";
import type { Tape } from "../tape.ts";
import { latin1Bytes } from "../text.ts";
import { asRead } from "./as-read.ts";
import type { Losses } from "./losses.ts";
import { PZX_EXTENDED, PZX_SIGNATURE } from "./pzx-read.ts";
import { playOrder } from "./unroll.ts";

const LONGEST_PULSE: number = 0x7fff_ffff;
const MOST_REPEATS: number = 0x7fff;
/** Equal pulses take almost no room, so the size of the file does not bound the work of writing it. */
const MOST_PULSES: number = 2 ** 26;

/** Writes chunks, and gathers loose pulses into PULS chunks between them. */
class PzxWriter {
  readonly out: ByteWriter = new ByteWriter();
  #pulses: ByteWriter = new ByteWriter();
  #nextLevel: Level = 0;
  #length: number = 0;
  #repeats: number = 0;

  chunk(tag: string, body: ArrayLike<number>): void {
    this.flush();
    this.out.bytes(latin1Bytes(tag)).sized(body, 4);
    if (this.out.length > MAX_IMAGE_BYTES) throw tooLargeAs("PZX");
  }

  /** Writes a whole chunk of another file. */
  copy(chunk: Uint8Array): void {
    this.chunk(String.fromCharCode(...chunk.subarray(0, 4)), chunk.subarray(8));
  }

  pulse(length: number, level: Level): void {
    for (; length > 0; length -= LONGEST_PULSE) {
      if (level !== this.#nextLevel) this.#add(0);
      this.#add(Math.min(length, LONGEST_PULSE));
    }
  }

  pause(length: number, level: Level): void {
    for (; length > 0; length -= LONGEST_PULSE)
      this.chunk("PAUS", withLevel(Math.min(length, LONGEST_PULSE), level).finish());
  }

  flush(): void {
    this.#endRun();
    if (this.#pulses.length === 0) return;
    const body: Uint8Array = this.#pulses.finish();
    this.#pulses = new ByteWriter();
    this.#nextLevel = 0;
    this.chunk("PULS", body);
  }

  #add(length: number): void {
    if (length !== this.#length || this.#repeats === MOST_REPEATS) this.#endRun();
    this.#length = length;
    this.#repeats++;
    this.#nextLevel = opposite(this.#nextLevel);
  }

  #endRun(): void {
    if (this.#repeats === 0) return;
    // The high half of a long pulse would be taken for a count, unless a count comes first.
    if (this.#repeats > 1 || this.#length > 0xffff) this.#pulses.uint(PZX_EXTENDED | this.#repeats, 2);
    if (this.#length >= PZX_EXTENDED) this.#pulses.uint(PZX_EXTENDED | (this.#length >>> 16), 2);
    this.#pulses.uint(this.#length, 2);
    this.#repeats = 0;
  }
}

function withLevel(value: number, level: Level): ByteWriter {
  return new ByteWriter().uint(value + level * 2 ** 31, 4);
}

function infoBody(fields: readonly InfoField[]): Uint8Array {
  const title: InfoField | undefined = fields.find(({ name }) => name === "Title");
  const texts: string[] = [
    title?.text ?? "",
    ...fields.flatMap((each) => (each === title ? [] : [each.name, each.text])),
  ];
  const joined: string = texts.map((text) => text.replaceAll("\0", " ")).join("\0");
  return new ByteWriter()
    .bytes([1, 0])
    .bytes(new TextEncoder().encode(texts.length > 1 ? `${joined}\0` : joined))
    .finish();
}

/** The block as a DATA chunk would have it, if one can. */
function asBits(
  block: DataBlock | SymbolsBlock,
): Pick<SymbolsBlock, "symbols" | "count" | "data" | "tail"> | undefined {
  if (block.kind === "symbols") {
    const fits: boolean = block.symbols.length === 2 && block.symbols.every(({ start }) => start === "edge");
    return fits && block.count > 0 ? block : undefined;
  }
  const { zero, one } = block.timing;
  const symbols: TapeSymbol[] = [zero, one].map((length) => ({ start: "edge", pulses: [length, length] }));
  const count: number = bitCount(block);
  return count > 0 ? { symbols, count, data: block.data.subarray(0, Math.ceil(count / 8)), tail: 0 } : undefined;
}

export function writePzx(tape: Tape, losses: Losses): Uint8Array {
  const pzx: PzxWriter = new PzxWriter();
  const at: TapePosition = startOfBlock(0);
  let budget: number = MOST_PULSES;

  /** Plays the block up to a stage, and hands each stretch to `write`. */
  const playUntil = (block: Block, stage: number, write?: (length: number, level: Level) => void): void => {
    while (at.stage < stage) {
      const length: number = soundPulse(block, at) ?? 0;
      at.elapsed += length;
      if (length > 0) write?.call(pzx, length, at.level);
      if (--budget < 0) throw tooLargeAs("PZX");
    }
  };
  const close = (): void => {
    if (at.open) pzx.pause(closingEdge(at), at.level);
  };
  const writeBits = (block: DataBlock | SymbolsBlock): void => {
    playUntil(block, STAGE_BODY, pzx.pulse);
    const bits = asBits(block);
    if (!bits) return;
    const [zero, one] = bits.symbols.map((symbol) => symbol.pulses) as [number[], number[]];
    const body: ByteWriter = withLevel(bits.count, at.nextLevel).uint(bits.tail, 2).bytes([zero.length, one.length]);
    pzx.chunk("DATA", body.words(zero).words(one).bytes(bits.data).finish());
    if (block.kind === "symbols" || zero[0] === 0 || one[0] === 0) playUntil(block, STAGE_CLOSING);
    else {
      // An even number of pulses leaves the level as it was.
      at.level = opposite(at.nextLevel);
      at.open = true;
      enterStage(at, STAGE_CLOSING);
    }
  };

  if (tape.blocks[0]?.kind !== "info") pzx.chunk(PZX_SIGNATURE, infoBody([]));
  for (const index of playOrder(tape.blocks, losses)) {
    const block: Block = tape.blocks[index]!;
    enterBlock(at, index);
    const source: Uint8Array | undefined = asRead(block, "pzx");
    if (source) {
      pzx.copy(source);
      playUntil(block, STAGE_DONE);
      continue;
    }
    switch (block.kind) {
      case "data":
      case "symbols":
      case "pulses":
      case "samples":
      case "csw":
      case "pause":
        if (block.kind === "data" || block.kind === "symbols") writeBits(block);
        if (block.kind !== "pause") playUntil(block, STAGE_CLOSING, pzx.pulse);
        playUntil(block, STAGE_DONE, pzx.pause);
        break;
      case "level":
        steer(block, at, tape.blocks);
        break;
      case "stop":
        if (!block.only48K) close();
        pzx.chunk("STOP", [block.only48K ? 1 : 0, 0]);
        break;
      case "info":
        pzx.chunk(PZX_SIGNATURE, infoBody(block.fields));
        break;
      case "group":
      case "text":
      case "message":
        pzx.chunk("BRWS", new TextEncoder().encode(block.text));
        break;
      case "hardware":
        losses.add("the list of hardware", index);
        break;
      case "other":
        if (block.format === "pzx") pzx.copy(block.raw);
        else losses.add("TZX's own information blocks", index);
    }
  }
  close();
  pzx.flush();
  return pzx.out.finish();
}
