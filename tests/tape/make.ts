import { TAPE_END, TAPE_STOP, TapePlayer } from "../../src/tape/index.ts";

export const bytes = (...parts) =>
  Uint8Array.from(
    parts.flatMap((part) =>
      typeof part === "string" ? [...Buffer.from(part, "latin1")] : typeof part === "number" ? [part] : [...part],
    ),
  );
export const u16 = (value) => [value & 0xff, (value >> 8) & 0xff];
export const u24 = (value) => [...u16(value), (value >> 16) & 0xff];
export const u32 = (value) => [...u16(value), ...u16(value >>> 16)];

export const saved = (flag, payload) =>
  bytes(
    flag,
    payload,
    [...payload].reduce((xor, byte) => xor ^ byte, flag),
  );
export const header = (type, name, length, p1 = 32768, p2 = length) =>
  saved(0, bytes(type, name.padEnd(10), u16(length), u16(p1), u16(p2)));
export const tap = (...blocks) => bytes(...blocks.map((block) => bytes(u16(block.length), block)));
export const filler = (length) => Uint8Array.from({ length }, (_, i) => (i * 37 + 11) & 0xff);
/** The header and the data of a file. */
export const file = (type, name, contents, p1?, p2?) => [
  header(type, name, contents.length, p1, p2),
  saved(0xff, contents),
];

export const tzx = (...blocks) => bytes("ZXTape!\x1a", 1, 20, ...blocks);
export const standard = (data, pause = 1000) => bytes(0x10, u16(pause), u16(data.length), data);
export const tone = (length, count) => bytes(0x12, u16(length), u16(count));
export const sequence = (...lengths) => bytes(0x13, lengths.length, ...lengths.map(u16));
export const pureData = (zero, one, data, usedBits = 8, pause = 0) =>
  bytes(0x14, u16(zero), u16(one), usedBits, u16(pause), u24(data.length), data);
export const sized = (id, ...body) => bytes(id, u32(bytes(...body).length), ...body);
export const pause = (ms) => bytes(0x20, u16(ms));
export const jump = (by) => bytes(0x23, u16(by));
export const loop = (passes, ...blocks) => bytes(0x24, u16(passes), ...blocks, 0x25);
export const text = (words) => bytes(0x30, words.length, words);

export const chunk = (tag, ...body) => bytes(tag, u32(bytes(...body).length), ...body);
export const pzx = (...chunks) => bytes(chunk("PZXT", 1, 0), ...chunks);

/** The signal as signed lengths, high positive, with stretches at one level joined. */
export function signal(tape, options = {}, most = 5_000_000) {
  const player = new TapePlayer(tape, options);
  const runs = [];
  for (let length = player.next(); length !== TAPE_END && runs.length < most; length = player.next()) {
    const signed = length === TAPE_STOP ? "stop" : player.level ? length : -length;
    if (signed * runs.at(-1) > 0) runs[runs.length - 1] += signed;
    else runs.push(signed);
  }
  return runs;
}

/** The ROM's pulses for a block, from the ROM's constants. */
export const romPulses = (data) => [
  ...Array(data[0] < 128 ? 8063 : 3223).fill(2168),
  667,
  735,
  ...[...data].flatMap((byte) =>
    [7, 6, 5, 4, 3, 2, 1, 0].flatMap((bit) => Array(2).fill((byte >> bit) & 1 ? 1710 : 855)),
  ),
];
