import { describe, expect, test } from "vitest";
import { MODEL_IDS } from "../../src/ula/index.ts";
import { compare, compareBasic } from "../z80/differential.ts";

/** Raise it to go on for as long as you like. */
const SEEDS = Number(process.env.JSZX_SEEDS ?? 3);

describe.each(MODEL_IDS)("on the %s, translation changes nothing over a long run", (model) => {
  const seeds = Array.from({ length: SEEDS }, (_, number) => (10 + number) * 100 + MODEL_IDS.indexOf(model));

  test.each(seeds)("of random program %i", (seed) => {
    expect(compare(seed, model, true, 4000)).toBeGreaterThan(1);
    expect(compare(seed, model, "eager", 400)).toBeGreaterThan(20);
  });

  test("of BASIC", async () => {
    expect(await compareBasic(model, 6000)).toBeGreaterThan(1500);
  });
});
