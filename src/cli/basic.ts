import { type Command, Option } from "commander";
import type { BuildFlags } from "./basic/build.ts";
import type { ListFlags } from "./basic/list.ts";
import { fileOption, machineOption, wholeNumber } from "./options.ts";
import { examples } from "./terminal.ts";

const LIST_EXAMPLE = "jszx basic list club.tzx --name HANGMAN > hangman.bas";
const BUILD_EXAMPLE = "jszx basic build game.bas drawing.bas -o game.tap --autostart 10";

export function register(program: Command): void {
  const basic: Command = program
    .command("basic")
    .description("turn BASIC programs into text, and text into programs")
    .addHelpText("after", examples(LIST_EXAMPLE, BUILD_EXAMPLE));

  basic
    .command("list")
    .summary("print a program or a saved array as text that builds to the same bytes")
    .description("Prints a program or a saved array as text that builds to the same bytes.")
    .argument("<file...>", "a tape, a recording or a snapshot; with --all, any number of them, and ZIPs and folders")
    .option("--name <name>", "which file on the tape; default: the first program")
    .addOption(fileOption("which file").conflicts("name"))
    .addOption(
      new Option("--all", "every program, each under a comment that says where it is from").conflicts([
        "name",
        "file",
        "entry",
      ]),
    )
    .option("-o, --output <file>", "write to a file; default: standard output")
    .option("--entry <name>", "which file in a ZIP; default: the first")
    .option("--repair", "apply the repairs that a recording offers")
    .addOption(machineOption())
    .addHelpText("after", examples(LIST_EXAMPLE, "jszx basic list game.z80", "jszx basic list --all tapes -o all.txt"))
    .action(async (files: string[], flags: ListFlags): Promise<void> => {
      await (await import("./basic/list.ts")).list(files, flags);
    });

  basic
    .command("build")
    .summary("check listings with the ROM, and make a tape of them as one program")
    .description(
      "Checks listings with the ROM, and makes a tape of them as one program. If a line has an error, nothing is written and the exit status is 1.",
    )
    .argument("<source...>", "text files; - is standard input")
    .requiredOption("-o, --output <file>", "a name that ends in .tap, .tzx, .pzx or .wav")
    .option("--name <name>", "the program's name; default: from #program, or else the first source's")
    .option("--autostart <line>", "the line to run from once loaded", wholeNumber(0, 9999))
    .addOption(machineOption())
    .addHelpText("after", examples(BUILD_EXAMPLE))
    .action(async (sources: string[], flags: BuildFlags): Promise<void> => {
      await (await import("./basic/build.ts")).build(sources, flags);
    });
}
