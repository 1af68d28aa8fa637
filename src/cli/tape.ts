import { type Command, Option } from "commander";
import { MODEL_IDS } from "../index.ts";
import { machineOption, wholeNumber } from "./options.ts";
import type { CheckFlags } from "./tape/check.ts";
import type { InputFlags } from "./tape/input.ts";
import { examples } from "./terminal.ts";

const ANY_TAPE: string = "a tape (TAP, TZX, PZX, CSW), a recording (WAV, FLAC, MP3, Ogg, AIFF) or a ZIP";

function withRecordingOptions(command: Command): Command {
  return command
    .option("--repair", "in a recording, apply the repairs that are offered; each is labelled")
    .option("--invert", "turn a recording upside down, for a loader that minds");
}

function withInputOptions(command: Command): Command {
  return withRecordingOptions(command)
    .option("--take <file...>", "further recordings of the same side; each file comes out once, from its best reading")
    .option("--entry <name>", "which tape in a ZIP; default: the first");
}

export function register(program: Command): void {
  const tape: Command = program
    .command("tape")
    .description("list, convert and check tapes")
    .addHelpText(
      "after",
      examples("jszx tape list game.tzx", "jszx tape convert side-a.wav side-a.tzx", "jszx tape check club-tapes/"),
    );

  withInputOptions(tape.command("list"))
    .summary("show a tape's files, its blocks and what is wrong with it")
    .description("Shows a tape's files and blocks, and what is wrong with it. The exit status is 1 if it is damaged.")
    .argument("<file>", ANY_TAPE)
    .option("--json", "print JSON")
    .addHelpText("after", examples("jszx tape list game.tzx", "jszx tape list club.zip --entry side-b.tap --json"))
    .action(async (file: string, flags: InputFlags & { json?: boolean }): Promise<void> => {
      await (await import("./tape/list.ts")).list(file, flags);
    });

  withInputOptions(tape.command("convert"))
    .summary("write a tape in another format, and say what that loses")
    .description(
      "Writes a tape in another format, and says what that loses. A damaged tape is still written, with exit status 1.",
    )
    .argument("<in>", ANY_TAPE)
    .argument("<out>", "a name that ends in .tap, .tzx, .pzx or .wav")
    .addHelpText(
      "after",
      examples("jszx tape convert game.tzx game.wav", "jszx tape convert side-a.wav side-a.tzx --repair"),
    )
    .action(async (input: string, output: string, flags: InputFlags): Promise<void> => {
      await (await import("./tape/convert.ts")).convert(input, output, flags);
    });

  withRecordingOptions(tape.command("check"))
    .summary("load every program on every tape, and give each a verdict")
    .description(
      "Loads every program on every tape, and gives each a verdict: runs, loads, report, crashed, waiting, needs, damaged or unreadable. All but the first two give exit status 1.",
    )
    .argument("<path...>", "tapes, recordings, disks, snapshots, cartridges, ZIPs and folders, or - for standard input")
    .addOption(machineOption())
    .addOption(
      new Option("--prefer <model>", "the model for programs that give no reason for another").choices(MODEL_IDS),
    )
    .option("--usr0", "a 128K in 48 BASIC, with paging left open; default: if a loader needs it")
    .option("--html <file>", "also write a report with a screenshot of each program")
    .option("--json", "print JSON")
    .option("--jobs <n>", "how many tapes to check at once; default: one for each core", wholeNumber(1, 256))
    .addHelpText("after", examples("jszx tape check club-tapes/ --html report.html", "jszx tape check game.zip --json"))
    .action(async (paths: string[], flags: CheckFlags): Promise<void> => {
      await (await import("./tape/check.ts")).check(paths, flags);
    });
}
