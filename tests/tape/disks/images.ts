import { bytes, u16 } from "../make.ts";

export const TRACK = 5120;
const blank = (tracks, fill = 0xe5) => new Uint8Array(tracks * TRACK).fill(fill);
const chunks = (data, size) =>
  Array.from({ length: Math.ceil(data.length / size) }, (_, i) => data.subarray(i * size, (i + 1) * size));

// Each takes files as { name, type, data, p1, p2 }, with the type and the parameters of a tape's header.

export function larken(files, { sides = 2, oneSideOnly = false } = {}) {
  const image = blank(oneSideOnly ? 40 : 80);
  const catalogue = [];
  let next = 0;
  for (const { name, type, data, p1 = 0, p2 = 0 } of files) {
    const numbers = chunks(data, 5090).map((part) => {
      next += sides === 1 ? 2 : 1;
      const [address, line] = type === 0 ? [26_710, p1] : [p1, 0];
      const fields = [u16(address), u16(part.length), 0, u16(line), 0, u16(p2), u16(data.length)];
      image.set(bytes(0xff, next, name.padEnd(10), ...fields, part), (oneSideOnly ? next / 2 : next) * TRACK);
      return next;
    });
    catalogue.push(bytes(0xff, name.padEnd(9), 0xfd, numbers, 0xf9, 0, 0, 0));
  }
  const map = Array.from({ length: 164 }, (_, track) => (track <= next || track >= 80 ? 0xf5 : track));
  const erased = bytes(0xff, "gone.B1  ", 0xfd, 0xf9, 7, 0xff, 0xfe, 0, 0);
  image.fill(0, 0, TRACK).set(bytes(sides, 40, 0, 0, map, erased, ...catalogue, 0xfa), 20);
  image.set(bytes("Club disk 1"), 4500);
  return image;
}

export function oliger(files, { sides = 2, oneSideOnly = false } = {}) {
  const image = blank(oneSideOnly ? 40 : 80);
  const step = sides === 1 && !oneSideOnly ? 2 : 1;
  let next = 1;
  const entries = files.map(({ name, type, data, p1 = 0, p2 = 0 }) => {
    const place = sides === 2 ? [next >> 1, next & 1 ? 0xff : 0] : [next, 0];
    const parts = chunks(data, TRACK);
    for (const part of parts) image.set(part, next++ * step * TRACK);
    return bytes(name.padEnd(10), type, u16(data.length), u16(p1), u16(p2), place, parts.length);
  });
  image.set([40, sides, 40 * sides - 1], 0x600);
  image.set(bytes("Club disk 1".padEnd(16), ...entries, 0x80), 0x610);
  return image;
}

/** The files begin near the end of the first side, so that some lie on the second. */
export function aerco(files, { sidesTogether = true } = {}) {
  const image = blank(80);
  let next = 37;
  const entries = files.map(({ name, type, data, p1 = 0, p2 = 0 }) => {
    const header = bytes(type, name.padEnd(10, "\0"), u16(type === 4 ? 0 : data.length), u16(p1), u16(p2));
    const numbers = chunks(type === 4 ? data : bytes(header, data), TRACK).map((part) => {
      const [side, track] = [Math.floor(++next / 40), next % 40];
      image.set(part, (sidesTogether ? 2 * track + side : next) * TRACK);
      return side * 0x80 + track;
    });
    return bytes(header, numbers, new Uint8Array(15 - numbers.length));
  });
  image.set(bytes(0x18, 0x0e, 0x54, 0, 0, 0, "Club disk\0", 0xc3, 0x39, 0x35));
  image.set(bytes(...entries), 0x220);
  return image;
}
