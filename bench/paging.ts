// What paging costs: each workload on the 128K as a share of its speed on the 48K. Usage: tsx bench/paging.ts
// The two take turns of a few milliseconds, so that a busy computer slows both alike.
import { tuneEngine } from "../src/cli/engine.ts";
import { framesPerSecond } from "../src/cli/speed.ts";
import { workloads } from "./workloads.ts";

const [WARM_UP_SECONDS, TURNS, TURN_SECONDS] = [3, 101, 0.008];

tuneEngine();
const all = await workloads();
for (const workload of all) {
  const paged = all.find(({ name }) => name === `${workload.name} (128K)`);
  if (!paged) continue;
  const machines = [await paged.start(true), await workload.start(true)];
  for (const machine of machines) framesPerSecond(machine, WARM_UP_SECONDS);
  const shares = Array.from({ length: TURNS }, () => {
    const [on128, on48] = machines.map((machine) => framesPerSecond(machine, TURN_SECONDS));
    return on128! / on48!;
  });
  console.log(`${workload.name.padEnd(12)} ${(shares.sort((a, b) => a - b)[TURNS >> 1]! * 100).toFixed(0)}%`);
}
