/**
 * A rescue at full size, by the command line. It needs Linux, sox, flac, lame, vorbis-tools and fuse-emulator-utils, 7 GB of
 * disk, and `npm run build` first.
 *
 *   npx tsx bench/rescue.ts side [TAPE…]   a side of these titles, or of a dozen made-up ones, from two worn takes
 *   npx tsx bench/rescue.ts formats        speed and memory in each format, and on 90 minutes at 96 kHz and 24 bits
 */
import { execFileSync } from "node:child_process";
import { appendFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readTape, type Tape } from "../src/tape/index.ts";
import { madeUpTitles, recordTake } from "./cassette-side.ts";
import { CLI, costOf, DONE_OR_FELL_SHORT } from "./command.ts";

const folder: string = mkdtempSync(join(tmpdir(), "jszx-"));
const at = (name: string): string => join(folder, name);

function secondsOf(recording: string): number {
  return Number(execFileSync("sox", ["--i", "-D", recording], { encoding: "utf8" }));
}

/** Splits a recording, and gives the tapes with a table's cells for the speed and the memory that it took. */
function split(seconds: number, ...args: string[]): { tapes: Tape[]; cells: string } {
  rmSync(at("out"), { recursive: true, force: true });
  const { processorSeconds, megabytes } = costOf([CLI, "tape", "split", ...args, "-o", at("out")], DONE_OR_FELL_SHORT);
  const tapes: Tape[] = readdirSync(at("out")).map((name) => readTape(readFileSync(join(at("out"), name))));
  return { tapes, cells: `${(seconds / processorSeconds).toFixed(0)} | ${megabytes.toFixed(0)} MB` };
}

function side(paths: readonly string[]): void {
  const titles: Tape[] = paths.length > 0 ? paths.map((path) => readTape(readFileSync(path))) : madeUpTitles(12);
  const takes: string[] = [1, 2].map((take) => at(`take${take}.flac`));
  for (const [i, take] of takes.entries()) recordTake(titles, i + 1, take, ["-b", "16"]);
  const seconds: number = takes.reduce((sum, take) => sum + secondsOf(take), 0);
  const { tapes, cells } = split(seconds, takes[0]!, "--take", takes[1]!, "--repair");
  const contents = ({ records }: Tape): string => records.map(({ data }) => Buffer.from(data).toString("hex")).join();
  const exact: number = titles.filter((title) => tapes.map(contents).includes(contents(title))).length;
  const repaired: number = tapes.filter(({ files }) => files.some(({ health }) => health === "repaired")).length;
  console.log("| Minutes | Titles | Tapes | Exact | Repaired | Times real time | Peak memory |\n|-|-|-|-|-|-|-|");
  console.log(
    `| 2 × ${(seconds / 120).toFixed(0)} | ${titles.length} | ${tapes.length} | ${exact} | ${repaired} | ${cells} |`,
  );
}

function formats(): void {
  console.log("| Recording | Minutes | Size | Tapes | Times real time | Peak memory |\n|-|-|-|-|-|-|");
  const measure = (name: string, path: string, seconds: number): void => {
    const { tapes, cells } = split(seconds, path);
    const size: string = `${(statSync(path).size / 2 ** 20).toFixed(0)} MB`;
    console.log(`| ${name} | ${(seconds / 60).toFixed(0)} | ${size} | ${tapes.length} | ${cells} |`);
  };
  const wav: string = at("part.wav");
  recordTake(madeUpTitles(2), 1, wav, ["-b", "16"], 90);
  const seconds: number = secondsOf(wav);
  const encoders: Record<string, [output: string, ...command: string[]]> = {
    "FLAC, 44.1 kHz, 16 bits": ["part.flac", "flac", "-s", wav, "-o"],
    "MP3, 192 kbit/s": ["part.mp3", "lame", "--quiet", "-q", "7", "-b", "192", wav],
    "Ogg Vorbis, quality 6": ["part.ogg", "oggenc", "-Q", "-q", "6", wav, "-o"],
  };
  for (const [name, [output, program, ...args]] of Object.entries(encoders)) {
    execFileSync(program!, [...args, at(output)]);
    measure(name, at(output), seconds);
  }

  const PARTS: number = 10;
  execFileSync("sox", [wav, "-t", "wavpcm", "-b", "24", at("fine.wav"), "rate", "-l", "96000"]);
  const part: Buffer = readFileSync(at("fine.wav"));
  const head: Buffer = Buffer.from(part.subarray(0, 44));
  head.writeUInt32LE(PARTS * (part.length - 44) + 36, 4);
  head.writeUInt32LE(PARTS * (part.length - 44), 40);
  writeFileSync(at("long.wav"), head);
  for (let i = 0; i < PARTS; i++) appendFileSync(at("long.wav"), part.subarray(44));
  measure("WAV, 96 kHz, 24 bits", at("long.wav"), PARTS * seconds);
  execFileSync("flac", ["-s", "-3", at("long.wav")], { stdio: "ignore" });
  measure("FLAC, 96 kHz, 24 bits", at("long.flac"), PARTS * seconds);
}

try {
  const [name, ...paths] = process.argv.slice(2);
  if (name === "side") side(paths);
  else if (name === "formats") formats();
  else console.error("Usage: tsx bench/rescue.ts side [TAPE…] | formats");
} finally {
  rmSync(folder, { recursive: true });
}
