import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { main } from "../../src/cli/program.ts";

/** Runs a command line in this process, which is many times quicker than starting one. */
export async function jszx(...args) {
  const result = { stdout: "", stderr: "", status: 0 };
  const spies = ["stdout", "stderr"].map((stream) =>
    vi.spyOn(process[stream], "write").mockImplementation((text) => {
      result[stream] += text;
      return true;
    }),
  );
  try {
    await main(args);
    result.status = Number(process.exitCode ?? 0);
  } finally {
    process.exitCode = undefined;
    for (const spy of spies) spy.mockRestore();
  }
  return result;
}

/** A folder that lasts for the test. Returns a function from names to paths in it. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "jszx-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return (name = "") => join(folder, name);
}
