import type { Command, Option, OptionValues } from "commander";
import { type FeatureRow, featureRows, GROUP } from "./run/flags.ts";
import type { GivenStep } from "./run/perform.ts";
import { examples } from "./terminal.ts";

export function register(program: Command): void {
  const command = program
    .command("run")
    .summary("run a tape, disk, snapshot or listing headless, and print the screen")
    .description(
      "Runs a tape, a +3 disk, a snapshot or a listing, or with no file a booted machine, then prints the screen. Steps may " +
        "repeat, and run in the order given. With none, it runs until BASIC gives a report or the screen has been " +
        'still for five emulated seconds. An output named "-" goes to standard output, in place of the screen.',
    )
    .argument("[file]", 'the file to open, or "-" for standard input');
  const rows = featureRows();
  const given = new Set<FeatureRow>();
  const steps: GivenStep[] = [];
  const declare = (row: FeatureRow, option: Option): void => {
    command.addOption(option).on(`option:${option.name()}`, () => {
      const name = option.attributeName();
      given.add(row);
      if (option.helpGroupHeading === GROUP.step) steps.push({ row, name, value: command.getOptionValue(name) });
    });
  };
  for (const group of Object.values(GROUP)) {
    for (const row of rows)
      for (const option of row.options) if (option.helpGroupHeading === group) declare(row, option);
  }

  command
    .addHelpText(
      "after",
      examples(
        "jszx run list-3.5.tap --load HANGMAN --wait=----- --type aple --png won.png",
        "jszx run --type 'for i=1 to 3: print i*i: next i\\n' --vars",
        "jszx run --bin mul.bin@32768 --symbols mul.sym --set h=13,e=11 --call multiply --expect hl=143",
        "jszx run game.bas --frames 500 --json",
      ),
    )
    .action(async (file: string | undefined, flags: OptionValues): Promise<void> => {
      const wanted = rows.filter((row) => row.always || given.has(row));
      await (await import("./run/perform.ts")).perform(file, flags, wanted, steps);
    });
}
