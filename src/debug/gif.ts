// @ts-expect-error It has no types.
import * as gifenc from "gifenc";
import { checkType } from "../arguments.ts";
import type { Machine } from "../machine/index.ts";
import { frameTStates } from "../ula/index.ts";
import { checkMachine } from "./time.ts";

interface Encoder {
  readonly stream: { bytes(): Uint8Array; reset(): void };
  writeFrame(indexes: Uint8Array, width: number, height: number, options: object): void;
  finish(): void;
}

/** Node sees the package as CommonJS, and a bundler as a module. */
const library = gifenc.GIFEncoder ? gifenc : gifenc.default;
const createEncoder: () => Encoder = library.GIFEncoder;
const nearestColorIndex: (palette: number[][], colour: number[]) => number = library.nearestColorIndex;

const WIDTH = 320;
const HEIGHT = 240;
/** Browsers slow down a GIF that asks for 50 pictures a second or more. */
const FRAMES_PER_PICTURE = 2;
const LONGEST_DELAY_MS = 600_000;
const SHORTEST_DELAY_MS = 20;
/** The colour that means "as in the picture before". A picture's own are numbered from 1. */
const UNCHANGED = 0;
const MOST_COLOURS = 256;

const rgbOf = (pixel: number): number[] => [pixel & 0xff, (pixel >> 8) & 0xff, (pixel >> 16) & 0xff];

/**
 * The pixels that differ from those before, as numbers in a palette of their own. ULAplus can put more colours in one
 * frame than a GIF can, and the last few then take the nearest.
 */
function numberColours(pixels: Uint32Array, before?: Uint32Array): { indexes: Uint8Array; palette: number[][] } {
  const palette = [[0, 0, 0]];
  const numbers = new Map<number, number>();
  const indexes = new Uint8Array(pixels.length).fill(UNCHANGED);
  for (let at = 0; at < pixels.length; at++) {
    const pixel = pixels[at]!;
    if (pixel === before?.[at]) continue;
    if (!numbers.has(pixel)) {
      const isFull = palette.length === MOST_COLOURS;
      numbers.set(
        pixel,
        isFull ? 1 + nearestColorIndex(palette.slice(1), rgbOf(pixel)) : palette.push(rgbOf(pixel)) - 1,
      );
    }
    indexes[at] = numbers.get(pixel)!;
  }
  return { indexes, palette };
}

/** Makes an animated GIF of a machine as it runs, and hands it to `write` piece by piece. */
export class GifRecorder {
  readonly #machine: Machine;
  readonly #write: (bytes: Uint8Array) => void;
  readonly #encoder: Encoder = createEncoder();
  /** 2 on a Timex, which may turn to 512 pixels a line at any moment. */
  readonly #scale: number;
  readonly #detach: () => void;
  #source: Uint32Array | undefined;
  /** The picture that is on show, which is written when it is known for how long; and the one before it. */
  #held: Uint32Array | undefined;
  #written: Uint32Array | undefined;
  #frames: number = 0;
  #writtenMs: number = 0;

  constructor(machine: Machine, write: (bytes: Uint8Array) => void) {
    this.#machine = checkMachine("GifRecorder", machine);
    this.#write = checkType("The second argument of GifRecorder", write, "function");
    this.#scale = machine.model.paging === "timex" ? 2 : 1;
    this.#detach = machine.on("frame", () => {
      if (this.#frames % FRAMES_PER_PICTURE === 0) this.#look();
      this.#frames++;
    });
  }

  finish(): void {
    this.#detach();
    this.#look();
    this.#flush();
    this.#encoder.finish();
    this.#send();
  }

  get #heldMs(): number {
    const { model } = this.#machine;
    return (1000 * this.#frames * frameTStates(model)) / model.clockHz - this.#writtenMs;
  }

  #look(): void {
    const picture = this.#machine.screen.picture();
    // `changed` is of no use here, since anyone's call resets it.
    const words = new Uint32Array(picture.pixels.buffer, picture.pixels.byteOffset, picture.width * picture.height);
    const last = this.#source;
    let same = 0;
    if (last?.length === words.length) while (same < words.length && last[same] === words[same]) same++;
    if (same === words.length && this.#heldMs < LONGEST_DELAY_MS) return;
    this.#flush();
    this.#source = words.slice();
    this.#held = this.#scaled(this.#source, picture.width);
  }

  #scaled(pixels: Uint32Array, width: number): Uint32Array {
    const scale = this.#scale;
    const stretch = (WIDTH * scale) / width;
    const colours = new Uint32Array(WIDTH * HEIGHT * scale * scale);
    for (let y = 0, at = 0; y < HEIGHT * scale; y++) {
      const row = Math.floor(y / scale) * width;
      for (let x = 0; x < WIDTH * scale; x++) colours[at++] = pixels[row + Math.floor(x / stretch)]!;
    }
    return colours;
  }

  #flush(): void {
    const [held, before] = [this.#held, this.#written];
    if (!held) return;
    // GIF counts in hundredths of a second. What is rounded off is carried over to the next picture.
    const delay = Math.max(SHORTEST_DELAY_MS, 10 * Math.round(this.#heldMs / 10));
    const { indexes, palette } = numberColours(held, before);
    this.#encoder.writeFrame(indexes, WIDTH * this.#scale, HEIGHT * this.#scale, {
      delay,
      palette,
      colorDepth: Math.max(2, Math.ceil(Math.log2(palette.length))),
      // Leave each picture in place under the next.
      dispose: 1,
      transparent: before !== undefined,
      transparentIndex: UNCHANGED,
    });
    this.#writtenMs += delay;
    this.#written = held;
    this.#send();
  }

  #send(): void {
    this.#write(this.#encoder.stream.bytes());
    this.#encoder.stream.reset();
  }
}
