import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createTape, fileBlocks, joinTapes, type Tape, writeTape } from "../src/tape/index.ts";

const WAV_HEADER: number = 44;
const RATE: number = 44_100;
const SILENCE: number = 128;
const DROPOUTS_A_MINUTE: number = 0.4;

/** Seeded numbers from 0 up to 1. */
export function seeded(seed: number): () => number {
  return (): number => {
    seed = (Math.imul(seed, 1_103_515_245) + 12_345) >>> 0;
    return seed / 2 ** 32;
  };
}

/** Titles of seeded bytes, each a loader, a screen and code. A dozen play for 45 minutes. */
export function madeUpTitles(count: number): Tape[] {
  const next: () => number = seeded(1);
  const code = (name: string, address: number, length: number) =>
    fileBlocks(
      { type: "code", name, parameter1: address, parameter2: 0x8000 },
      Uint8Array.from({ length }, () => 256 * next()),
    );
  const load: number[] = [0xef, 0x22, 0x22, 0xaf];
  const loader: Uint8Array = Uint8Array.of(0, 10, 10, 0, ...load, 0x3a, ...load, 0x0d);
  return Array.from({ length: count }, (_, i) =>
    createTape([
      ...fileBlocks({ type: "program", name: `title ${i + 1}`, parameter1: 10, parameter2: loader.length }, loader),
      ...code("screen", 16_384, 6912),
      ...code("code", 32_768, 26_000 + 100 * i),
    ]),
  );
}

/**
 * Records one playing of a side with Debian's tape2wav and sox: dropouts of 10 to 200 ms, hiss that differs between
 * the channels, a cassette's bandwidth and a deck that is a little off speed. `format` is sox's options for the file,
 * and `blank` the seconds of blank tape at the end.
 */
export function recordTake(
  titles: readonly Tape[],
  take: number,
  output: string,
  format: readonly string[],
  blank: number = 0,
): void {
  const [image, clean] = [join(output, "../side.tzx"), join(output, "../clean.wav")];
  writeFileSync(image, writeTape(joinTapes(titles), "tzx").bytes);
  execFileSync("tape2wav", [image, clean]);
  const wav: Buffer = readFileSync(clean);
  const samples: Buffer = wav.subarray(WAV_HEADER);
  const next: () => number = seeded(7919 * take);
  for (let i = 0; i < (DROPOUTS_A_MINUTE * samples.length) / RATE / 60; i++) {
    const from: number = Math.floor(next() * samples.length);
    samples.subarray(from, from + Math.floor((0.01 + 0.19 * next()) * RATE)).fill(SILENCE);
  }
  writeFileSync(clean, wav);
  const effects: string = `highpass 80 lowpass 8000 speed ${take % 2 ? 1.015 : 0.99}`;
  const hiss: string = `|sox -R -r ${RATE} -c 2 -n -p synth ${samples.length / RATE + blank} whitenoise whitenoise`;
  const signal: string = `|sox "${clean}" -p vol 0.4 channels 2`;
  execFileSync("sox", [
    "-R",
    "-V1",
    "-m",
    "-v",
    "1",
    signal,
    "-v",
    "0.04",
    hiss,
    ...format,
    output,
    ...effects.split(" "),
  ]);
  for (const path of [image, clean]) rmSync(path);
}
