import { defineConfig } from "vitest/config";

const limits = { testTimeout: 120_000, hookTimeout: 120_000, isolate: false, maxWorkers: "100%" };

/** `npm test` runs the quick project, and `.ci/run` the slow one too. */
export default defineConfig({
  test: {
    reporters: process.env.JSZX_NO_SKIPS ? ["default", "./tests/no-skips.ts"] : ["default"],
    projects: [
      {
        test: {
          ...limits,
          name: "quick",
          include: ["tests/**/*.test.ts"],
          exclude: ["tests/{slow,other-browsers}/**"],
        },
      },
      { test: { ...limits, name: "slow", include: ["tests/{slow,other-browsers}/*.test.ts"], testTimeout: 600_000 } },
    ],
  },
});
