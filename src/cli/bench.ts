import type { Command } from "commander";
import type { BenchOptions } from "./bench-run.ts";
import { machineOption, wholeNumber } from "./options.ts";
import { examples } from "./terminal.ts";

export function register(program: Command): void {
  program
    .command("bench")
    .summary("measure frames a second, flat out")
    .description(
      "Runs each file flat out, without sound and drawing one frame in fifty. It warms up for half the time, " +
        "then prints the best of five rounds.",
    )
    .argument("[files...]", "snapshots, tapes or listings; default: the five standard workloads")
    .addOption(machineOption())
    .option("--seconds <n>", "the time to spend on each file", wholeNumber(1, 3600), 7)
    .option("--every-frame", "draw every frame, and make the sound")
    .option("--no-translate", "use the interpreter alone")
    .option("--json", "print JSON")
    .addHelpText("after", examples("jszx bench game.sna --no-translate"))
    .action(async (files: string[], options: BenchOptions): Promise<void> => {
      const { bench } = await import("./bench-run.ts");
      await bench(files, options);
    });
}
