/** The interpreter, the translator and native Fuse, side by side once each has warmed up. */
import { readFileSync } from "node:fs";
import { framesPerSecond } from "../src/cli/speed.ts";
import { frameTStates, MODELS } from "../src/ula/index.ts";
import { BareZ80 } from "../src/z80/index.ts";
import { fuseFramesPerSecond, hasFuse } from "./fuse.ts";
import { geometricMean, printHeading, printRow } from "./table.ts";
import { STANDARD, type Workload } from "./workloads.ts";

/** Frames a second. */
interface Rates {
  interpreter: number;
  translator: number;
  /** Translated, with every frame drawn and its sound made. */
  everyFrame?: number;
  fuse?: number;
}

const ROUNDS = 5;
const ROUND_SECONDS = 0.3;
const HEADINGS = [
  "interpreter",
  "translator",
  "drawn+sound",
  "Fuse",
  "int./Fuse",
  "trans./Fuse",
  "drawn/Fuse",
  "trans./int.",
];

/** Warms each side up, alternates them, and takes the best round of each. */
async function measure({ start, verify, forFuse }: Workload): Promise<Rates> {
  const [interpreted, translated] = [await start(false), await start(true)];
  framesPerSecond(interpreted, 0.5);
  // A broad program, as BASIC is, goes on gaining translations for some seconds.
  framesPerSecond(translated, 4);
  const best: Rates = { interpreter: 0, translator: 0 };
  const keep = (side: keyof Rates, rate: number): void => {
    best[side] = Math.max(best[side] ?? 0, rate);
  };
  for (let round = 0; round < ROUNDS; round++) {
    if (hasFuse && forFuse) keep("fuse", await fuseFramesPerSecond(forFuse));
    keep("interpreter", framesPerSecond(interpreted, ROUND_SECONDS));
    keep("translator", framesPerSecond(translated, ROUND_SECONDS));
    keep("everyFrame", framesPerSecond(translated, ROUND_SECONDS, true));
  }
  for (const machine of [interpreted, translated]) verify?.(machine);
  return best;
}

/** The whole exerciser from cold, with its printing left out, as 48K frames a second. */
function exerciserRate(program: Uint8Array, translate: boolean): number {
  const [ret, slice] = [0xc9, 1_000_000];
  const z80 = new BareZ80({ translate });
  z80.memory.set([ret, 0x00, 0xf0], 5);
  z80.memory.set(program, 0x100);
  z80.cpu.pc = 0x100;
  z80.addStop(0);
  const start = performance.now();
  let slices = 0;
  for (; z80.run(slice) !== "stop"; slices++) z80.tstate -= slice;
  return (slices * slice) / frameTStates(MODELS["48"]) / ((performance.now() - start) / 1000);
}

function printRates(name: string, { interpreter, translator, everyFrame, fuse }: Rates): void {
  const rates = [interpreter, translator, everyFrame, fuse];
  const ratios = [...rates.slice(0, 3).map((rate) => rate && fuse && rate / fuse), translator / interpreter];
  printRow(name, [
    ...rates.map((rate) => (rate ? Math.round(rate).toLocaleString("en") : "-")),
    ...ratios.map((ratio) => (ratio ? `${ratio.toFixed(1)}x` : "-")),
  ]);
}

function meanRates(results: readonly Rates[]): Rates {
  const mean = (side: keyof Rates): number => geometricMean(results.map((rates) => rates[side] ?? 0));
  return {
    interpreter: mean("interpreter"),
    translator: mean("translator"),
    everyFrame: mean("everyFrame"),
    fuse: mean("fuse"),
  };
}

export async function printWarmRuns(workloads: readonly Workload[], exerciser?: string): Promise<void> {
  printHeading("Warm: frames a second", HEADINGS);
  const standard: Rates[] = [];
  for (const workload of workloads) {
    const rates = await measure(workload);
    printRates(workload.name, rates);
    if (workload.isStandard && standard.push(rates) === STANDARD.length) {
      printRates("mean of the five", meanRates(standard));
    }
  }
  if (!exerciser) return;
  const program = readFileSync(exerciser);
  printRates("zexdoc", { interpreter: exerciserRate(program, false), translator: exerciserRate(program, true) });
}
