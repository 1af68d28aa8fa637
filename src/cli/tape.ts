import { type Command, Option } from "commander";
import { MODEL_IDS } from "../index.ts";
import { machineOption, wholeNumber } from "./options.ts";
import type { CheckFlags } from "./tape/check.ts";
import type { EditFlags } from "./tape/edit.ts";
import { fileRanges, renaming } from "./tape/edit-options.ts";
import { TAPE_FORMATS } from "./tape/format.ts";
import type { InputFlags } from "./tape/input.ts";
import type { JoinFlags } from "./tape/join.ts";
import type { FolderFlags } from "./tape/output.ts";
import type { RescueFlags } from "./tape/report.ts";
import type { SplitFlags } from "./tape/split.ts";
import { examples } from "./terminal.ts";

const ANY_TAPE: string = "a tape (TAP, TZX, PZX, CSW), a recording (WAV, FLAC, MP3, Ogg, AIFF) or a ZIP";
const ANY_OUTPUT: string = "a name that ends in .tap, .tzx, .pzx or .wav, or - for a TZX on standard output";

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

function withRescueOptions(command: Command): Command {
  return withInputOptions(command).option(
    "--salvage",
    "make a program that loads of what survives of damaged or headerless BASIC",
  );
}

function withFolderOptions(command: Command): Command {
  return withRescueOptions(command)
    .argument("<in>", ANY_TAPE)
    .requiredOption("-o, --output <folder>", "where to put the files; it is made if need be")
    .option("--force", "replace files of the same names that are there already");
}

function registerEditing(tape: Command): void {
  withFolderOptions(tape.command("split"))
    .summary("write one tape for each title")
    .description(
      "Writes one tape for each title: a program with the files that it goes on to load. A damaged title is still written, with exit status 1.",
    )
    .addOption(new Option("--format <format>", "of the tapes").choices(TAPE_FORMATS).default("tzx"))
    .addHelpText(
      "after",
      examples(
        "jszx tape split side-a.flac --take again.flac --repair -o side-a",
        "jszx tape split club.tzx -o sound --format wav",
      ),
    )
    .action(async (input: string, flags: SplitFlags): Promise<void> => {
      await (await import("./tape/split.ts")).split(input, flags);
    });

  withRecordingOptions(tape.command("join"))
    .summary("make one tape from tapes, listings, screens and binaries")
    .description("Makes one tape from its inputs, in the order given.")
    .argument("<in...>", "tapes, recordings, BASIC listings, SCR screens, and binaries as FILE@ADDRESS")
    .requiredOption("-o, --output <file>", ANY_OUTPUT)
    .addHelpText("after", examples("jszx tape join loader.bas title.scr game.bin@32768 -o game.tap"))
    .action(async (inputs: string[], flags: JoinFlags): Promise<void> => {
      await (await import("./tape/join.ts")).join(inputs, flags);
    });

  withRescueOptions(tape.command("edit"))
    .summary("choose, reorder and rename a tape's files")
    .description("Writes a changed copy of a tape. Files go by their numbers in 'jszx tape list' of the input.")
    .argument("<in>", ANY_TAPE)
    .requiredOption("-o, --output <file>", ANY_OUTPUT)
    .option("--keep <files>", "only these files, in this order, as in 3,1,5-7", fileRanges)
    .option("--drop <files>", "leave these files out", fileRanges)
    .option("--rename <n=name>", "give a file a name of up to ten characters; may be repeated", renaming)
    .option("--title <text>", "the tape's title, which a TZX or PZX keeps")
    .option("--author <text>", "its author")
    .option("--year <text>", "its year")
    .addHelpText(
      "after",
      examples(
        "jszx tape edit club.tzx --keep 3,1,5-7 --rename 3=MENU -o best.tzx",
        "jszx tape edit club.tzx --keep 4-6 -o game.wav",
      ),
    )
    .action(async (input: string, flags: EditFlags): Promise<void> => {
      await (await import("./tape/edit.ts")).edit(input, flags);
    });

  withFolderOptions(tape.command("extract"))
    .summary("write each file's bytes, and its listing, picture or text")
    .description(
      "Writes each file's bytes as .bin, and beside it .bas for a program, .png for a screen, or .txt for an array or a text.",
    )
    .addHelpText("after", examples("jszx tape extract club.tzx -o club"))
    .action(async (input: string, flags: RescueFlags & FolderFlags): Promise<void> => {
      await (await import("./tape/extract.ts")).extract(input, flags);
    });
}

export function register(program: Command): void {
  const tape: Command = program
    .command("tape")
    .description("list, convert, edit and check tapes")
    .addHelpText(
      "after",
      examples("jszx tape list game.tzx", "jszx tape split side-a.flac -o side-a", "jszx tape check club-tapes/"),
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

  withRescueOptions(tape.command("convert"))
    .summary("write a tape in another format, and say what that loses")
    .description(
      "Writes a tape in another format, and says what that loses. A damaged tape is still written, with exit status 1.",
    )
    .argument("<in>", ANY_TAPE)
    .argument("<out>", ANY_OUTPUT)
    .addHelpText(
      "after",
      examples("jszx tape convert game.tzx game.wav", "jszx tape convert side-a.wav side-a.tzx --repair"),
    )
    .action(async (input: string, output: string, flags: RescueFlags): Promise<void> => {
      await (await import("./tape/convert.ts")).convert(input, output, flags);
    });

  registerEditing(tape);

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
