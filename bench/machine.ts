// What the Machine adds to the Board's frame: `npx tsx bench/machine.ts`. Both are timed in turn, by CPU time.
import { readFileSync } from "node:fs";
import type { Machine } from "../src/machine/index.ts";
import { Spectrum } from "../src/spectrum/index.ts";

const FRAMES = 3000;
const ROUNDS = 7;

const tape = readFileSync(new URL("../tapes/list-3.5.tap", import.meta.url));

function microsecondsPerFrame(run: () => void): number {
  const start = process.cpuUsage();
  for (let frame = 0; frame < FRAMES; frame++) run();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / FRAMES;
}

function compare(name: string, machine: Machine): void {
  const start = machine.capture();
  const best = { board: Number.POSITIVE_INFINITY, machine: Number.POSITIVE_INFINITY };
  for (let round = 0; round < ROUNDS; round++) {
    machine.restore(start);
    best.board = Math.min(
      best.board,
      microsecondsPerFrame(() => {
        while (machine.board.run() !== "frame");
      }),
    );
    machine.restore(start);
    best.machine = Math.min(
      best.machine,
      microsecondsPerFrame(() => machine.run()),
    );
  }
  const copy = microsecondsPerFrame(() => machine.restore(machine.capture()));
  const columns = [best.board, best.machine, best.machine / best.board, copy].map((value) =>
    value.toFixed(2).padStart(16),
  );
  console.log(name.padEnd(24) + columns.join(""));
}

console.log(
  "".padEnd(24) + ["Board µs", "Machine µs", "ratio", "capture+restore"].map((title) => title.padStart(16)).join(""),
);
compare("48K at the prompt", (await Spectrum.open()).machine);
for (const machine of ["48", "128"] as const) {
  const hangman = await Spectrum.open(tape, { load: "HANGMAN", machine });
  await hangman.waitForText("-----");
  await hangman.runFrames(300);
  compare(`${machine}K in HANGMAN`, hangman.machine);
}
