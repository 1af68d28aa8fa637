import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, onTestFinished, test } from "vitest";
import * as source from "../../src/index.ts";

// These need the build, which `npm test` makes first.
const LIBRARY = pathToFileURL(resolve("dist/index.js")).href;

async function afterPrinting({ Spectrum }, machine) {
  const spectrum = await Spectrum.open(undefined, { machine });
  await spectrum.type("print 6*7\n");
  await spectrum.waitForText("42");
  return spectrum.machine.capture();
}

describe("the built library", () => {
  test.each(source.MODEL_IDS)("runs the %s as the source does", async (model) => {
    expect(await afterPrinting(await import(LIBRARY), model)).toEqual(await afterPrinting(source, model));
  });

  test("takes every model's interpreter from the build, and fails if it cannot", () => {
    const folder = mkdtempSync(join(tmpdir(), "jszx-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    for (const part of ["index.js", "lib"]) cpSync(join("dist", part), join(folder, part), { recursive: true });
    symlinkSync(resolve("node_modules"), join(folder, "node_modules"), "junction");
    writeFileSync(join(folder, "package.json"), '{"type":"module"}');
    for (const name of readdirSync(join(folder, "lib")).filter((each) => each.startsWith("part-core-"))) {
      writeFileSync(join(folder, "lib", name), 'throw new Error("no core");');
    }
    const script = `import { MODEL_IDS, Spectrum } from "./index.js";
      for (const machine of MODEL_IDS) {
        console.log(await Spectrum.open(undefined, { machine }).then(() => "ran", (error) => error.message));
      }`;
    const output = execFileSync(process.execPath, ["--input-type=module", "-e", script], { cwd: folder });
    expect(String(output).trim().split("\n")).toEqual(source.MODEL_IDS.map(() => "no core"));
  });
});
