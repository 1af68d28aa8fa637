import { encode } from "fast-png";

/** An RGBA picture as a PNG file. */
export function encodePng(picture: { width: number; height: number; pixels: Uint8ClampedArray }): Uint8Array {
  return encode({ width: picture.width, height: picture.height, data: picture.pixels.slice(), channels: 4, depth: 8 });
}

/** The same picture with a palette, which is several times smaller and quicker to make. */
export function encodeSmallPng(picture: Parameters<typeof encodePng>[0]): Uint8Array {
  const { width, height, pixels } = picture;
  const colours = new Int32Array(pixels.slice().buffer);
  const indexes = new Map<number, number>();
  const data = new Uint8Array(colours.length);
  // A cell has two colours, so a pixel is nearly always of one of the last two.
  let [last, other] = [0, 0];
  indexes.set(colours[0]!, 0);
  for (let at = 1; at < colours.length; at++) {
    if (colours[at] === colours[last]) data[at] = data[last]!;
    else {
      if (colours[at] === colours[other]) data[at] = data[other]!;
      else data[at] = indexes.get(colours[at]!) ?? indexes.set(colours[at]!, indexes.size).size - 1;
      other = last;
      last = at;
    }
  }
  if (indexes.size > 256) return encodePng(picture);
  const palette = [...indexes.keys()].map((colour) => [...new Uint8Array(Uint32Array.of(colour).buffer, 0, 3)]);
  if (palette.length > 16) return encode({ width, height, data, palette, channels: 1, depth: 8 });
  // A picture's width is even, so no byte spans two rows.
  const pairs = new Uint8Array(data.length / 2);
  for (let at = 0; at < pairs.length; at++) pairs[at] = (data[2 * at]! << 4) | data[2 * at + 1]!;
  return encode({ width, height, data: pairs, palette, channels: 1, depth: 4 });
}
