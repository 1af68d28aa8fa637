import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import * as library from "../../src/index.ts";
import * as tapeParser from "../../src/tape/index.ts";
import { jszx } from "../cli/jszx.ts";
import { flagsIn, namesIn } from "./surface.ts";

const FOLDER = "tests/released/fixtures";

function fieldsIn(value, path = "") {
  if (Array.isArray(value)) return value.flatMap((each) => fieldsIn(each, `${path}[]`));
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, each]) => [`${path}.${key}`, ...fieldsIn(each, `${path}.${key}`)]);
}

const lost = (released, now) => released.filter((name) => !now?.includes(name));

describe.each(readdirSync(FOLDER))("what was released as %s", (name) => {
  const { names, flags, fields } = JSON.parse(readFileSync(`${FOLDER}/${name}`, "utf8"));

  test("every export and member is still there", async () => {
    const now = await namesIn(library, tapeParser);
    const missing = Object.entries(names).flatMap(([of, all]) => lost(all, now[of]).map((each) => `${of}.${each}`));
    expect(missing).toEqual([]);
  });

  test.each(Object.keys(flags))("jszx %s still has its flags", async (command) => {
    const { stdout } = await jszx(...command.split(" "), "--help");
    expect(lost(flags[command], flagsIn(stdout))).toEqual([]);
  });

  test.each(Object.keys(fields))("jszx %s still has its fields", async (command) => {
    const { stdout } = await jszx(...command.split(" "));
    expect(lost(fields[command], fieldsIn(JSON.parse(stdout)))).toEqual([]);
  });
});
