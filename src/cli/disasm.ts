import type { Command } from "commander";
import type { DisasmOptions } from "./disasm-run.ts";
import { fileOption, repeated, wholeNumber } from "./options.ts";
import { examples } from "./terminal.ts";

export function register(program: Command): void {
  program
    .command("disasm")
    .summary("list a CODE block as assembly language")
    .description(
      "Lists machine code as assembly language that pasmo turns back into the same bytes. The file is a tape with " +
        "a CODE block, a snapshot, Intel HEX, or with --org a file of bare bytes.",
    )
    .argument("<file>", 'the file to read, or "-" for standard input')
    .option("--name <name>", "the CODE block to list; default: the first that is not a screen")
    .addOption(fileOption("the block to list").conflicts("name"))
    .option("--org <address>", "where the bytes belong; default: where the block's header says")
    .option("--symbols <file>", "names from pasmo, sjasmplus or z88dk, to list as labels", repeated)
    .option("--from <address>", "where to begin; default: the start of the block, or a snapshot's PC")
    .option("--length <bytes>", "how much to list; default: to the end, or 256 of a snapshot", wholeNumber(1, 0x10000))
    .addHelpText(
      "after",
      examples(
        "jszx disasm game.tap > game.asm",
        "jszx disasm game.z80 --from 0x8000 --length 64",
        "jszx disasm routine.bin --org 32768",
      ),
    )
    .action(async (file: string, options: DisasmOptions): Promise<void> => {
      await (await import("./disasm-run.ts")).disasm(file, options);
    });
}
