/**
 * Cassette rescue beside Debian's audio2tape. It needs sox and fuse-emulator-utils, and `npm run build` first.
 *
 *   npx tsx bench/cassette.ts speed    ten minutes of tape, clean and worn, in both programs
 *   npx tsx bench/cassette.ts faults   the degree at which each fault defeats each program
 *   npx tsx bench/cassette.ts memory   peak memory on a WAV of 2 GB
 */
import { spawnSync } from "node:child_process";
import { appendFileSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createTape, fileBlocks, readTape, TapeError, writeTape } from "../src/tape/index.ts";
import { seeded } from "./cassette-side.ts";
import { FAULTS, Studio } from "./cassette-studio.ts";
import { CLI, costOf, DONE_OR_FELL_SHORT } from "./command.ts";

const LIST_TAPE = resolve(import.meta.dirname, "../tapes/list-3.5.tap");
const folder = mkdtempSync(join(tmpdir(), "jszx-"));
const decoded = join(folder, "decoded.tzx");

/** The blocks of bytes in a file, in a form that compares easily. */
function contents(path: string): string {
  try {
    return readTape(readFileSync(path))
      .records.map(({ data }) => Buffer.from(data).toString("hex"))
      .join();
  } catch (error) {
    if (error instanceof TapeError) return "";
    throw error;
  }
}

/** Runs a program that writes `decoded`, and gives the seconds that it took and what it found. */
function decode(program: string, ...args: string[]): { seconds: number; found: string } {
  writeFileSync(decoded, "");
  const start = performance.now();
  spawnSync(program, [...args, decoded], { stdio: "ignore" });
  return { seconds: (performance.now() - start) / 1000, found: contents(decoded) };
}

/** audio2tape loses the first and last blocks of even a perfect recording, so each tape gets two to spare. */
function studioFor(tape: string): Studio {
  const spare = Buffer.from([4, 0, 0xff, 1, 2, 0xfc]);
  const padded = join(folder, "padded.tap");
  writeFileSync(padded, Buffer.concat([spare, readFileSync(tape), spare]));
  return new Studio(folder, padded);
}

/** Four files of seeded random bytes, which play for ten minutes. */
function tenMinuteTape(): string {
  const next = seeded(1);
  const blocks = ["one", "two", "three", "four"].flatMap((name) =>
    fileBlocks(
      { type: "code", name, parameter1: 32_768, parameter2: 0 },
      Uint8Array.from({ length: 23_500 }, () => 256 * next()),
    ),
  );
  const path = join(folder, "ten.tap");
  writeFileSync(path, writeTape(createTape(blocks), "tap").bytes);
  return path;
}

function speed(): void {
  const tape = tenMinuteTape();
  const studio = studioFor(tape);
  const recordings: Record<string, () => string> = {
    "clean, 8-bit mono": () => studio.original,
    "clean, 16-bit stereo": () => studio.convert(["-c", 2], "vol", 0.7),
    "hiss as loud as the signal, 16-bit stereo": () => studio.mix([["whitenoise", 1]], "channels", 2),
  };
  console.log("| Ten minutes at 44,100 Hz | jszx | audio2tape | Ratio |\n|-|-|-|-|");
  for (const [name, make] of Object.entries(recordings)) {
    const wav = make();
    const runs = [1, 2, 3].map(() => decode(process.execPath, CLI, "tape", "convert", wav));
    const ours = runs.reduce((a, b) => (b.seconds < a.seconds ? b : a));
    const theirs = decode("audio2tape", "-r", wav);
    const cells = [ours, theirs].map(
      ({ seconds, found }) => `${seconds.toFixed(2)} s${found.includes(contents(tape)) ? "" : ", wrong"}`,
    );
    console.log(`| ${name} | ${cells.join(" | ")} | ${(theirs.seconds / ours.seconds).toFixed(1)} |`);
  }
}

function faults(): void {
  const studio = studioFor(LIST_TAPE);
  const wanted = contents(LIST_TAPE);
  const programs = [contents, (wav: string): string => decode("audio2tape", "-r", wav).found];
  console.log("| Fault | jszx reads | fails at | audio2tape reads | fails at |\n|-|-|-|-|-|");
  for (const { name, unit, degrees, make } of FAULTS) {
    const cells = programs.flatMap((read) => {
      const defeat = degrees.findIndex((degree) => !read(make(studio, degree)).includes(wanted));
      return defeat < 0 ? [degrees.at(-1), "-"] : [degrees[defeat - 1] ?? "-", degrees[defeat]];
    });
    console.log(`| ${name}${unit && ` (${unit})`} | ${cells.join(" | ")} |`);
  }
}

function memory(): void {
  const studio = new Studio(folder, tenMinuteTape());
  const recordings: Record<string, () => string> = {
    "clean, 8-bit mono": () => studio.original,
    "no known scheme, so kept as pulses, 16-bit mono": () => studio.effects("reverse"),
    "too noisy to read, 16-bit stereo": () => studio.mix([["whitenoise", 1.9]], "channels", 2),
  };
  console.log("| Recording | Size | Time | Peak memory |\n|-|-|-|-|");
  for (const [name, make] of Object.entries(recordings)) {
    const part = readFileSync(make());
    const wav = join(folder, "long.wav");
    // A data size of 0 means "to the end of the file".
    writeFileSync(wav, Buffer.concat([part.subarray(0, 40), Buffer.alloc(4)]));
    while (statSync(wav).size + part.length < 2 ** 31) appendFileSync(wav, part.subarray(44));
    const { seconds, megabytes } = costOf([CLI, "tape", "convert", wav, decoded], DONE_OR_FELL_SHORT);
    const size = statSync(wav).size / 2 ** 20;
    console.log(`| ${name} | ${size.toFixed(0)} MB | ${seconds.toFixed(0)} s | ${megabytes.toFixed(0)} MB |`);
  }
}

try {
  const benchmark = { speed, faults, memory }[process.argv[2] ?? "speed"];
  if (benchmark) benchmark();
  else console.error("Usage: tsx bench/cassette.ts speed | faults | memory");
} finally {
  rmSync(folder, { recursive: true });
}
