import { type Command, Option } from "commander";
import { MODEL_IDS } from "../index.ts";
import type { ConformanceFlags } from "./conformance-run.ts";
import { examples } from "./terminal.ts";

export function register(program: Command): void {
  program
    .command("conformance")
    .summary("run Z80 and ULA test suites")
    .description(
      "Runs other people's test suites, recognised by content: Fuse's tests.in, SingleStepTests JSON, CP/M exercisers " +
        "and self-checking test tapes. With no path, it runs the Fuse cases in the npm package z80-test.",
    )
    .argument("[path...]", "suites, or folders of them")
    .addOption(
      new Option("--machine <model>", "run test tapes on this model; default: each that they support").choices(
        MODEL_IDS,
      ),
    )
    .option("--no-translate", "run the interpreter alone")
    .addOption(new Option("--force-translate", "translate all code the first time that it runs").conflicts("translate"))
    .option("--json", "print { passed, failed, excepted, suites, skipped } in place of the text")
    .addHelpText("after", examples("jszx conformance", "jszx conformance z80/v1 zexall.com fusetest.tap"))
    .action(async (paths: string[], flags: ConformanceFlags): Promise<void> => {
      const { runConformance } = await import("./conformance-run.ts");
      await runConformance(paths, flags);
    });
}
