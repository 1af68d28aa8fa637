// Tests an eight-bit multiply on all 65,536 inputs with `spectrum.call`, in processes that have only just started.
// Usage: npm run -s build && npx tsx bench/calls.ts
import { runNode } from "./command.ts";

/** HL = H * E, as in docs/testing-z80.md. */
const MULTIPLY = [0x16, 0x00, 0x6a, 0x06, 0x08, 0x29, 0x30, 0x01, 0x19, 0x10, 0xfa, 0xc9];
const ROUNDS = 15;

/** Prints the processor time of the calls in milliseconds, that of the engine's compilers included. */
const script = (machine: string): string => `
  import { Spectrum } from ${JSON.stringify(new URL("../dist/index.js", import.meta.url))};
  const spectrum = await Spectrum.open({ machine: "${machine}" });
  await spectrum.loadCode(${JSON.stringify(MULTIPLY)}, 0x8000);
  const start = process.cpuUsage();
  for (let input = 0; input < 0x10000; input++) {
    const h = input >> 8, e = input & 0xff;
    const { registers } = await spectrum.call(0x8000, { h, e });
    if (registers.hl !== h * e) throw new Error(h + " * " + e + " gave " + registers.hl);
  }
  const { user, system } = process.cpuUsage(start);
  console.log(String(Math.round((user + system) / 1000)));`;

for (const machine of ["48", "128"]) {
  const measure = (): number => Number(runNode(["--input-type=module", "-e", script(machine)]).stdout);
  const times: number[] = Array.from({ length: ROUNDS }, measure).sort((a, b) => a - b);
  console.log(
    `65,536 calls on the ${machine}K: at best ${times[0]} ms, median ${times[ROUNDS >> 1]} ms of processor time`,
  );
}
