// @ts-expect-error It has no types.
import * as gifenc from "gifenc";
import type { Machine } from "../machine/index.ts";
import { frameTStates, type Picture } from "../ula/index.ts";

interface Encoder {
  readonly stream: { bytes(): Uint8Array; reset(): void };
  writeFrame(indexes: Uint8Array, width: number, height: number, options: object): void;
  finish(): void;
}

/** Node sees the package as CommonJS, and a bundler as a module. */
const createEncoder: () => Encoder = gifenc.GIFEncoder ?? gifenc.default.GIFEncoder;

const WIDTH = 320;
const HEIGHT = 240;
/** Browsers slow down a GIF that asks for 50 pictures a second or more. */
const FRAMES_PER_PICTURE = 2;
const LONGEST_DELAY_MS = 600_000;
const SHORTEST_DELAY_MS = 20;
const LEVEL = { normal: 0xd7, bright: 0xff } as const;
/** Bright black is black, so its number is free to mean "as in the picture before". */
const UNCHANGED = 8;
const PALETTE: readonly number[][] = Array.from({ length: 16 }, (_, colour) =>
  [2, 4, 1].map((bit) => (colour & bit ? (colour & 8 ? LEVEL.bright : LEVEL.normal) : 0)),
);

function colourAt(pixels: Uint8ClampedArray, at: number): number {
  const [red, green, blue] = [pixels[at]!, pixels[at + 1]!, pixels[at + 2]!];
  return (blue >> 7) | ((red >> 7) << 1) | ((green >> 7) << 2) | ((red | green | blue) === LEVEL.bright ? 8 : 0);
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
  #held: Uint8Array | undefined;
  #written: Uint8Array | undefined;
  #frames: number = 0;
  #writtenMs: number = 0;

  constructor(machine: Machine, write: (bytes: Uint8Array) => void) {
    this.#machine = machine;
    this.#write = write;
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
    this.#held = this.#colours(picture);
  }

  #colours({ width, pixels }: Picture): Uint8Array {
    const scale = this.#scale;
    const stretch = (WIDTH * scale) / width;
    const colours = new Uint8Array(WIDTH * HEIGHT * scale * scale);
    for (let y = 0, at = 0; y < HEIGHT * scale; y++) {
      const row = Math.floor(y / scale) * width;
      for (let x = 0; x < WIDTH * scale; x++) colours[at++] = colourAt(pixels, 4 * (row + Math.floor(x / stretch)));
    }
    return colours;
  }

  #flush(): void {
    const [held, before] = [this.#held, this.#written];
    if (!held) return;
    // GIF counts in hundredths of a second. What is rounded off is carried over to the next picture.
    const delay = Math.max(SHORTEST_DELAY_MS, 10 * Math.round(this.#heldMs / 10));
    const changes = before ? held.map((colour, at) => (colour === before[at] ? UNCHANGED : colour)) : held;
    this.#encoder.writeFrame(changes, WIDTH * this.#scale, HEIGHT * this.#scale, {
      delay,
      colorDepth: 4,
      // Leave each picture in place under the next.
      dispose: 1,
      ...(before ? { transparent: true, transparentIndex: UNCHANGED } : { palette: PALETTE }),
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
