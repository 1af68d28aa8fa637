import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { Spectrum } from "../../src/index.ts";

// Two other emulators agree on these: PC, T-state, and the SHA-1 of RAM once 1,000 frames have ended.
const STATES = [
  ["hangman", 13201, 8, "e59b9b2064f46513b209325af4367aa47608494c"],
  ["mandelbrot", 13290, 15, "952c4483f3577963e85c8317bc8bfeacdb077c6e"],
  ["blit", 32796, 9, "89b824030ab90e996d9a5b71c15864d305d0734e"],
  ["beeper", 32784, 3, "9d42e3c3482c4b26f3c5acd0afc8b3f074f83c77"],
  ["sieve", 32849, 10, "ab2806f449ef1cfd2f7b0f2a727228b9d7e0ccdd"],
];

describe.each([false, true, "eager"])("with translate %s", (translate) => {
  test.each(STATES)("%s reaches its reference state", async (name, pc, tstate, sha1) => {
    const spectrum = await Spectrum.open(readFileSync(`bench/workloads/${name}.sna`), { translate });
    const { board } = spectrum.machine;
    // As the start of a long run, since nothing would repay its translation in a short one.
    board.expectFrames(100_000);
    for (let frame = 0; frame < 1000; frame++) spectrum.machine.runFrames(1);
    const ram = createHash("sha1").update(board.read(16_384, 49_152)).digest("hex");
    expect([board.cpu.pc, board.tstate, ram]).toEqual([pc, tstate, sha1]);
    expect(board.translations.made > 0).toBe(translate !== false);
  });
});

test("a short run translates nothing, and a long one translates soon", async () => {
  const made = async (frames) => {
    const { machine } = await Spectrum.open(readFileSync("bench/workloads/sieve.sna"));
    machine.on("frame", () => machine.board.frame === 500 && machine.pause());
    machine.runFrames(frames);
    return machine.board.translations.made;
  };
  expect([await made(500), await made(50_000)]).toEqual([0, 1]);
});

test("a run of unknown length is translated once it has lasted", async () => {
  const { machine } = await Spectrum.open(readFileSync("bench/workloads/sieve.sna"));
  const madeAfter = (frames) => {
    while (machine.board.frame < frames) machine.runFrames(1);
    return machine.board.translations.made;
  };
  expect([madeAfter(1000), madeAfter(8000)]).toEqual([0, 1]);
});
