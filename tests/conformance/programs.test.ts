import { describe, expect, test } from "vitest";
import { jszx } from "../cli/jszx.ts";
import { lacksShared, shared } from "../needs.ts";

const PROGRAMS = "conformance/programs";

describe.skipIf(lacksShared(PROGRAMS))("ZEXALL, z80test and the ULA programs", () => {
  test.each([
    ["off", ["--no-translate"]],
    ["on", []],
    ["forced", ["--force-translate"]],
  ])("pass with the translator %s", { timeout: 300_000 }, async (mode, flags) => {
    const { status, stdout } = await jszx("conformance", "--json", ...flags, shared(PROGRAMS));
    const { passed, failed, skipped, suites } = JSON.parse(stdout);
    expect({ status, failed, skipped }).toEqual({ status: 0, failed: 0, skipped: [] });
    // A new model can only add cases.
    expect(passed).toBeGreaterThanOrEqual(600);
    const passedIn = (name) => suites.find(({ path }) => path.endsWith(name)).passed;
    expect(["zexall.bin", "z80full.tap", "z80ccf.tap", "z80memptr.tap"].map(passedIn)).toEqual([67, 156, 156, 156]);
    expect(suites.some(({ translations }) => translations > 0)).toBe(mode !== "off");
  });
});
