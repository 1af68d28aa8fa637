// How long a pasted program takes to go in through the keyboard: npx tsx bench/typing.ts
import { Machine } from "../src/machine/index.ts";
import { frameTStates, type ModelId } from "../src/ula/index.ts";

const MODELS: readonly ModelId[] = ["48", "ts2068", "128", "plus2a"];
const LINES = 100;

const listing = Array.from(
  { length: LINES },
  (_, n) => `${10 * (n + 1)} if score>${n} then print at ${n % 22},0;"Level ${n}": beep .1,${n % 12}\n`,
).join("");

console.log(`${LINES} lines, ${listing.length} characters`);
console.log("model    frames  frames a character  CPU ms  characters a second  times real speed");
for (const model of MODELS) {
  const machine = await Machine.create(model);
  machine.boot();
  const firstFrame = machine.board.frame;
  const before = process.cpuUsage();
  machine.type(listing);
  while (!machine.typist.settled) machine.runFrames(1);
  const { user, system } = process.cpuUsage(before);
  const seconds = (user + system) / 1e6;
  const frames = machine.board.frame - firstFrame;
  const emulatedSeconds = (frames * frameTStates(machine.model)) / machine.model.clockHz;
  console.log(
    model.padEnd(7),
    String(frames).padStart(7),
    (frames / listing.length).toFixed(1).padStart(19),
    (seconds * 1000).toFixed(0).padStart(7),
    (listing.length / seconds).toFixed(0).padStart(20),
    (emulatedSeconds / seconds).toFixed(0).padStart(17),
  );
}
