import { type Block, bitsPerCode, type InfoField, T_STATES_PER_MS, type TapeSymbol, type Timing } from "../blocks.ts";
import { int16, uint } from "../bytes.ts";
import { standardBlock } from "../rom-format.ts";
import { latin1, printable } from "../text.ts";
import { INFO_NAMES, SYMBOL_STARTS, TZX } from "./tzx-layout.ts";

/** A block's body is `fixed` bytes, then `unit` more for each in the count that is `width` bytes wide at `at`. */
export interface BlockLayout {
  readonly fixed: number;
  readonly count?: readonly [at: number, width: number, unit?: number];
  /** Makes the block from its body, which may be cut short after the fixed part. A string names one that we only keep. */
  readonly read: ((body: Uint8Array) => Block | string) | string;
}

function word(body: Uint8Array, at: number): number {
  return uint(body, at, 2);
}

function items<T>(body: Uint8Array, from: number, size: number, read: (at: number) => T, most: number = 0xffff): T[] {
  const count: number = Math.min(most, Math.max(0, Math.floor((body.length - from) / size)));
  return Array.from({ length: count }, (_, i) => read(from + i * size));
}

/** Entries that each end in a counted text, after `lead` bytes of their own. */
function texts<T>(body: Uint8Array, lead: number, read: (at: number, text: string) => T): T[] {
  const entries: T[] = [];
  for (let at = 3; entries.length < (body[2] ?? 0) && at + lead < body.length; at += lead + 1 + body[at + lead]!) {
    entries.push(read(at, latin1(body.subarray(at + lead + 1, at + lead + 1 + body[at + lead]!))));
  }
  return entries;
}

function usedBits(byte: number | undefined): number {
  return Math.min(byte ?? 8, 8);
}

function turbo(body: Uint8Array): Block {
  const timing: Timing = {
    pilot: word(body, 0),
    pilotCount: word(body, 10),
    sync: [word(body, 2), word(body, 4)],
    zero: word(body, 6),
    one: word(body, 8),
  };
  return { kind: "data", data: body.subarray(18), timing, usedBits: usedBits(body[12]), pauseMs: word(body, 13) };
}

function pureData(body: Uint8Array): Block {
  const timing: Timing = { pilot: 0, pilotCount: 0, sync: [], zero: word(body, 0), one: word(body, 2) };
  return { kind: "data", data: body.subarray(10), timing, usedBits: usedBits(body[4]), pauseMs: word(body, 5) };
}

function generalized(body: Uint8Array): Block | string {
  if (body.length < 18) return "Generalized data with no contents";
  let at: number = 18;
  const table = (countAt: number): TapeSymbol[] => {
    if (uint(body, countAt, 4) === 0) return [];
    const [longest, count] = [body[countAt + 4]!, body[countAt + 5] || 256];
    const symbol = (from: number): TapeSymbol => {
      const pulses: number[] = items(body, from + 1, 2, (pulse) => word(body, pulse), longest);
      const end: number = pulses.indexOf(0);
      return { start: SYMBOL_STARTS[body[from]! & 3]!, pulses: end < 0 ? pulses : pulses.slice(0, end) };
    };
    const symbols: TapeSymbol[] = items(body, at, 1 + 2 * longest, symbol, count);
    at += count * (1 + 2 * longest);
    return symbols;
  };
  const pilotSymbols: TapeSymbol[] = table(6);
  const runs: number = uint(body, 6, 4);
  const pilot = items(body, at, 3, (run) => ({ symbol: body[run]!, repeats: word(body, run + 1) }), runs);
  at += 3 * runs;
  const symbols: TapeSymbol[] = table(12);
  const width: number = bitsPerCode(symbols.length);
  const wanted: number = symbols.length > 0 ? uint(body, 12, 4) : 0;
  const length: number = Math.ceil((wanted * width) / 8);
  const data: Uint8Array = body.subarray(at, at + length);
  const count: number = data.length < length ? Math.floor((data.length * 8) / width) : wanted;
  const missing: { missing?: number } = data.length < length ? { missing: length - data.length } : {};
  return { kind: "symbols", pilotSymbols, pilot, symbols, count, data, tail: 0, pauseMs: word(body, 4), ...missing };
}

function infoField(body: Uint8Array, at: number, text: string): InfoField {
  return { name: INFO_NAMES[body[at]!] ?? "Comment", text };
}

/** What every block that the specification does not know must look like, so that it can be skipped. */
export const SIZED: Omit<BlockLayout, "read"> = { fixed: 4, count: [0, 4] };

/** Every block of TZX 1.20 but the CSW recording, which the reader unpacks itself. */
export const TZX_BLOCKS: Readonly<Record<number, BlockLayout>> = {
  [TZX.standard]: { fixed: 4, count: [2, 2], read: (body) => standardBlock(body.subarray(4), word(body, 0)) },
  [TZX.turbo]: { fixed: 18, count: [15, 3], read: turbo },
  [TZX.tone]: {
    fixed: 4,
    read: (body) => ({
      kind: "pulses",
      lengths: Uint32Array.of(word(body, 0)),
      repeats: Uint16Array.of(word(body, 2)),
    }),
  },
  [TZX.pulses]: {
    fixed: 1,
    count: [0, 1, 2],
    read: (body) => ({ kind: "pulses", lengths: Uint32Array.from(items(body, 1, 2, (at) => word(body, at))) }),
  },
  [TZX.pureData]: { fixed: 10, count: [7, 3], read: pureData },
  [TZX.direct]: {
    fixed: 8,
    count: [5, 3],
    read: (body) => ({
      kind: "samples",
      sampleTStates: word(body, 0),
      pauseMs: word(body, 2),
      usedBits: usedBits(body[4]),
      data: body.subarray(8),
    }),
  },
  [TZX.c64Rom]: { ...SIZED, read: "Commodore 64 data" },
  [TZX.c64Turbo]: { ...SIZED, read: "Commodore 64 turbo data" },
  [TZX.generalized]: { ...SIZED, read: generalized },
  [TZX.pause]: {
    fixed: 2,
    read: (body) =>
      word(body, 0) ? { kind: "pause", tstates: word(body, 0) * T_STATES_PER_MS } : { kind: "stop", only48K: false },
  },
  [TZX.group]: { fixed: 1, count: [0, 1], read: (body) => ({ kind: "group", text: latin1(body.subarray(1)) }) },
  [TZX.groupEnd]: { fixed: 0, read: () => ({ kind: "group-end" }) },
  [TZX.jump]: { fixed: 2, read: (body) => ({ kind: "jump", by: int16(body, 0) }) },
  [TZX.loop]: { fixed: 2, read: (body) => ({ kind: "loop", passes: word(body, 0) }) },
  [TZX.loopEnd]: { fixed: 0, read: () => ({ kind: "loop-end" }) },
  [TZX.call]: {
    fixed: 2,
    count: [0, 2, 2],
    read: (body) => ({ kind: "call", by: items(body, 2, 2, (at) => int16(body, at)) }),
  },
  [TZX.return]: { fixed: 0, read: () => ({ kind: "return" }) },
  [TZX.select]: {
    fixed: 2,
    count: [0, 2],
    read: (body) => ({ kind: "select", choices: texts(body, 2, (at, text) => ({ by: int16(body, at), text })) }),
  },
  [TZX.stop48K]: { ...SIZED, read: () => ({ kind: "stop", only48K: true }) },
  [TZX.level]: { ...SIZED, read: (body) => ({ kind: "level", level: body[4] ? 1 : 0 }) },
  [TZX.text]: { fixed: 1, count: [0, 1], read: (body) => ({ kind: "text", text: latin1(body.subarray(1)) }) },
  [TZX.message]: {
    fixed: 2,
    count: [1, 1],
    read: (body) => ({ kind: "message", showSeconds: body[0]!, text: latin1(body.subarray(2)) }),
  },
  [TZX.archive]: {
    fixed: 2,
    count: [0, 2],
    read: (body) => ({ kind: "info", fields: texts(body, 1, (at, text) => infoField(body, at, text)) }),
  },
  [TZX.hardware]: {
    fixed: 1,
    count: [0, 1, 3],
    read: (body) => ({
      kind: "hardware",
      entries: items(body, 1, 3, (at) => ({ type: body[at]!, id: body[at + 1]!, use: body[at + 2]! })),
    }),
  },
  [TZX.emulation]: { fixed: 8, read: "Emulation settings" },
  [TZX.custom]: {
    fixed: 20,
    count: [16, 4],
    read: (body) => `Custom information: ${printable(latin1(body.subarray(0, 16)).replace(/[\s\0]+$/, ""))}`,
  },
  [TZX.snapshot]: { fixed: 4, count: [1, 3], read: "Snapshot" },
  [TZX.glue]: { fixed: 9, read: "Start of another TZX file" },
};
