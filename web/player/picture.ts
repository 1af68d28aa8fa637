import type { Screen } from "../../src/index.ts";
import { el } from "../ui/index.ts";

export type Picture = ReturnType<Screen["picture"]>;

export const WIDTH = 320;
export const HEIGHT = 240;
const BORDER_X = 32;
const BORDER_Y = 24;
/** More changes of colour than this down the border are a tape's stripes, not a program's design. */
const MOST_CALM_BANDS = 6;
const CALM_BORDER = "#55607a";

/** Copies a picture to a canvas, pixel for pixel. */
export function paint(canvas: HTMLCanvasElement, { width, height, pixels }: Picture): CanvasRenderingContext2D {
  if (canvas.width !== width) canvas.width = width;
  if (canvas.height !== height) canvas.height = height;
  const context = canvas.getContext("2d", { alpha: false })!;
  context.putImageData(new ImageData(pixels as ImageDataArray, width, height), 0, 0);
  return context;
}

export function hasStripes({ width, height, pixels }: Picture): boolean {
  const colours = new Uint32Array(pixels.buffer, pixels.byteOffset, width * height);
  let bands = 0;
  for (let y = 1; y < height; y++) if (colours[y * width] !== colours[(y - 1) * width]) bands++;
  return bands > MOST_CALM_BANDS;
}

export function coverBorder(context: CanvasRenderingContext2D): void {
  const { width, height } = context.canvas;
  const side = (BORDER_X * width) / WIDTH;
  context.beginPath();
  context.rect(0, 0, width, height);
  context.rect(side, BORDER_Y, width - 2 * side, height - 2 * BORDER_Y);
  context.fillStyle = CALM_BORDER;
  context.fill("evenodd");
}

/** Fills a canvas with another, without blurring. */
export function enlarge(source: HTMLCanvasElement, target: HTMLCanvasElement): void {
  const context = target.getContext("2d", { alpha: false })!;
  context.imageSmoothingEnabled = false;
  context.drawImage(source, 0, 0, target.width, target.height);
}

/** A frame as a PNG image in the shape of the screen: hi-res pictures have their lines doubled. */
export function pngOf(frame: HTMLCanvasElement): Promise<Blob> {
  const target = el("canvas", { width: frame.width, height: (frame.width * HEIGHT) / WIDTH });
  enlarge(frame, target);
  return new Promise((resolve) => target.toBlob((blob) => resolve(blob!)));
}
