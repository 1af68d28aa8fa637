import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import * as source from "../../src/index.ts";

const library = new URL("../../dist/index.js", import.meta.url);

async function afterPrinting({ Spectrum }, machine) {
  const spectrum = await Spectrum.open(undefined, { machine });
  await spectrum.type("print 6*7\n");
  await spectrum.waitForText("42");
  return spectrum.machine.capture();
}

test.skipIf(!existsSync(library)).each(source.MODEL_IDS)("the build's %s runs as the source's does", async (model) => {
  const built = await import(library.href);
  expect(await afterPrinting(built, model)).toEqual(await afterPrinting(source, model));
});
