import { describe, expect, test } from "vitest";
import { MODEL_IDS } from "../../src/ula/index.ts";
import { compare, compareBasic } from "./differential.ts";

describe.each(MODEL_IDS)("on the %s, translation changes nothing", (model) => {
  const seed = (number) => number * 100 + MODEL_IDS.indexOf(model);

  test("in random and self-modifying programs, when it is forced", () => {
    for (const number of [1, 2]) expect(compare(seed(number), model, "eager", 120)).toBeGreaterThan(20);
  });

  test("in such programs, when the translator picks the hot code", () => {
    for (const number of [3, 4]) expect(compare(seed(number), model, true, 200)).toBeGreaterThan(0);
  });

  test("in BASIC", async () => {
    expect(await compareBasic(model, 800)).toBeGreaterThan(400);
  });
});
