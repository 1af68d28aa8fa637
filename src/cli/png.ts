import { encode } from "fast-png";

/** An RGBA picture as a PNG file. */
export function encodePng(picture: { width: number; height: number; pixels: Uint8ClampedArray }): Uint8Array {
  return encode({ width: picture.width, height: picture.height, data: picture.pixels.slice(), channels: 4, depth: 8 });
}
