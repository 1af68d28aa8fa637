import { lstatSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { expect, it } from "vitest";
import { openOutput, writeOutput } from "../../src/cli/files.ts";
import { safe } from "../../src/cli/terminal.ts";
import { scratch } from "./jszx.ts";

it("an older file is untouched until the new one is whole, and by one that is given up", () => {
  const path = scratch();
  writeFileSync(path("out"), "old");
  const abandoned = openOutput(path("out"));
  abandoned.write(new Uint8Array(100_000));
  expect(readFileSync(path("out"), "utf8")).toBe("old");
  abandoned.discard();
  expect(readdirSync(path())).toEqual(["out"]);

  const output = openOutput(path("out"));
  for (const piece of ["n", Uint8Array.of(101), "w"]) output.write(piece);
  output.commit();
  expect([readdirSync(path()), readFileSync(path("out"), "utf8")]).toEqual([["out"], "new"]);
});

it("writing through a link keeps the link", () => {
  const path = scratch();
  writeFileSync(path("real"), "old");
  symlinkSync(path("real"), path("link"));
  writeOutput(path("link"), "new");
  expect([lstatSync(path("link")).isSymbolicLink(), readFileSync(path("real"), "utf8")]).toEqual([true, "new"]);
});

it("escapes, 8-bit controls and direction overrides are shown and not obeyed", () => {
  expect(safe("a\x1b]0;x\x07\x9b\u202e£▞")).toBe("a\\x1b]0;x\\x07\\x9b\\u202e£▞");
});
