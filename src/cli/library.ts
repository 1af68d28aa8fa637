import { type Command, Option } from "commander";
import { MODEL_IDS } from "../index.ts";
import type { LibraryFlags } from "./library/build.ts";
import { wholeNumber } from "./options.ts";
import { examples } from "./terminal.ts";

const EXAMPLES: string = examples('jszx library build club-tapes/ -o site --title "Our club"', "jszx serve site");

export function register(program: Command): void {
  program
    .command("library")
    .description("publish tapes as a web site")
    .addHelpText("after", EXAMPLES)
    .command("build")
    .summary("write a static site with a page for each program")
    .description(
      "Writes a static site where each program can be found, read and played. Run it again to bring the site up to " +
        "date. The notes on GAME.tap, if there are any, are read from GAME.tap.txt.",
    )
    .argument("<path...>", "folders, tapes, ZIPs, recordings and disks")
    .requiredOption("-o, --output <folder>", "where to write the site")
    .option("--title <text>", "the name of the site", "Tape library")
    .addOption(
      new Option("--prefer <model>", "the model for programs that give no reason for another").choices(MODEL_IDS),
    )
    .option("--repair", "in a recording, apply the repairs that are offered; each is labelled")
    .option("--jobs <n>", "how many tapes to check at once; default: one for each core", wholeNumber(1, 256))
    .addHelpText("after", EXAMPLES)
    .action(async (paths: string[], flags: LibraryFlags): Promise<void> => {
      await (await import("./library/build.ts")).buildLibrary(paths, flags);
    });
}
