import { expect, test } from "vitest";
import { jszx } from "../cli/jszx.ts";
import { lacksShared, shared } from "../needs.ts";

const SAMPLE = "conformance/single-step-sample.json.gz";

test.skipIf(lacksShared(SAMPLE))("the sample of SingleStepTests passes with translation forced", async () => {
  const { stdout } = await jszx("conformance", "--json", "--force-translate", shared(SAMPLE));
  const { passed, failed, excepted, suites } = JSON.parse(stdout);
  expect([failed, passed + excepted]).toEqual([0, 32_080]);
  expect(suites[0].translations).toBeGreaterThan(30_000);
});
