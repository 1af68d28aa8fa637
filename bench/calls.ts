// Tests an eight-bit multiply on all 65,536 inputs with `spectrum.call`, on a machine that has only just booted.
// Usage: npm run -s build && npx tsx bench/calls.ts
import { builtLibrary } from "./built-library.ts";

/** HL = H * E, as in docs/testing-z80.md. */
const MULTIPLY = [0x16, 0x00, 0x6a, 0x06, 0x08, 0x29, 0x30, 0x01, 0x19, 0x10, 0xfa, 0xc9];
const ORIGIN = 0x8000;

const { Spectrum } = await builtLibrary();
for (const [round, machine] of (["48", "48", "128"] as const).entries()) {
  const spectrum = await Spectrum.open({ machine });
  await spectrum.loadCode(MULTIPLY, ORIGIN);
  const start = process.cpuUsage();
  for (let input = 0; input < 0x10000; input++) {
    const [h, e] = [input >> 8, input & 0xff];
    const { registers } = await spectrum.call(ORIGIN, { h, e });
    if (registers.hl !== h * e) throw new Error(`${h} * ${e} gave ${registers.hl}.`);
  }
  const { user, system } = process.cpuUsage(start);
  const state = round === 0 ? "in a new process" : "again";
  console.log(`65,536 calls on the ${machine}K, ${state}: ${Math.round((user + system) / 1000)} ms of processor time`);
}
