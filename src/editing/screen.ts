import type { TapeFile } from "../tape/index.ts";
import { attributeOffset, BRIGHT, bitmapOffset, type Picture, rgbaOf } from "../ula/index.ts";

export const SCREEN_ADDRESS: number = 16_384;
export const BITMAP_SIZE: number = 6144;
export const SCREEN_SIZE: number = 6912;
const [WIDTH, HEIGHT] = [256, 192];
const BLACK_ON_WHITE: number = 0x38;

/** A file of a screen's size is nearly always one, wherever it is first loaded. */
export function isScreen({ type, length, address }: TapeFile): boolean {
  if (type !== "code" && type !== "headerless") return false;
  return length === SCREEN_SIZE || (address === SCREEN_ADDRESS && length >= BITMAP_SIZE);
}

/** What these bytes would show, without a border. Whatever is missing is as after CLS. */
export function screenPicture(bytes: Uint8Array): Omit<Picture, "changed"> {
  const pixels: Uint8ClampedArray<ArrayBuffer> = new Uint8ClampedArray(4 * WIDTH * HEIGHT);
  for (let y = 0; y < HEIGHT; y++) {
    for (let x = 0; x < WIDTH; x++) {
      const attribute: number = bytes[attributeOffset(y) + (x >> 3)] ?? BLACK_ON_WHITE;
      const isInk: boolean = ((bytes[bitmapOffset(y) + (x >> 3)] ?? 0) & (0x80 >> (x & 7))) !== 0;
      const colour: number = ((attribute >> 3) & BRIGHT) | ((isInk ? attribute : attribute >> 3) & 7);
      pixels.set(rgbaOf(colour), 4 * (y * WIDTH + x));
    }
  }
  return { width: WIDTH, height: HEIGHT, pixels };
}
