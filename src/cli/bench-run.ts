import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { frameRate, type ModelId, Spectrum } from "../index.ts";
import { readInput } from "./files.ts";
import { framesPerSecond } from "./speed.ts";
import { print, printJson, safe } from "./terminal.ts";

export interface BenchOptions {
  readonly machine?: ModelId;
  readonly seconds: number;
  readonly everyFrame?: boolean;
  readonly translate: boolean;
  readonly json?: boolean;
}

interface BenchResult {
  readonly file: string;
  readonly machine: ModelId;
  readonly framesPerSecond: number;
  readonly timesRealSpeed: number;
}

const ROUNDS = 5;

/** They lie one folder up from the built command, and two up from its source. */
function standardWorkloads(): string[] {
  const folders = ["../", "../../"].map((up) => fileURLToPath(new URL(`${up}bench/workloads/`, import.meta.url)));
  const folder = folders.find((path) => existsSync(path))!;
  return readdirSync(folder).flatMap((name) => (name.endsWith(".sna") ? [join(folder, name)] : []));
}

async function measure(
  file: string,
  { machine: model, seconds, everyFrame, translate }: BenchOptions,
): Promise<BenchResult> {
  const { machine } = await Spectrum.open(readInput(file), { fileName: basename(file), machine: model, translate });
  framesPerSecond(machine, seconds / 2, everyFrame);
  const rounds = Array.from({ length: ROUNDS }, () => framesPerSecond(machine, seconds / 2 / ROUNDS, everyFrame));
  const best = Math.max(...rounds);
  const timesRealSpeed = Math.round(best / frameRate(machine.model));
  return { file, machine: machine.model.id, framesPerSecond: Math.round(best), timesRealSpeed };
}

export async function bench(given: readonly string[], options: BenchOptions): Promise<void> {
  const files = given.length > 0 ? given : standardWorkloads();
  const label = (file: string): string => safe(given.length > 0 ? file : basename(file));
  const width = Math.max(...files.map((file) => label(file).length));
  const count = (value: number, digits: number): string => value.toLocaleString("en").padStart(digits);
  const results: BenchResult[] = [];
  for (const file of files) {
    const result = await measure(file, options);
    results.push(result);
    if (options.json) continue;
    const rates = `${count(result.framesPerSecond, 9)} frames/s ${count(result.timesRealSpeed, 7)}x real speed`;
    print(`${label(file).padEnd(width)} ${rates}`);
  }
  if (options.json) printJson(results);
}
