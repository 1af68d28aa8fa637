import { type Command, InvalidArgumentError, Option } from "commander";
import type { ModelId } from "../index.ts";
import { machineOption, wholeNumber } from "./options.ts";
import type { AddStep, RunExtension, Step } from "./run-extension.ts";
import type { RunOutputs } from "./run-outputs.ts";
import { examples } from "./terminal.ts";

export interface RunOptions extends RunOutputs {
  machine?: ModelId;
  load?: string | false;
  loadSpeed?: "instant" | "real";
  playAs?: string;
  exactNames?: boolean;
  timeout: number;
  rom?: string[];
  issue?: "2" | "3";
  lateTiming?: boolean;
  translate: boolean;
}

const DEFAULT_TIMEOUT = 600;

function seconds(text: string): number {
  const value = Number(text);
  if (value > 0 && Number.isFinite(value)) return value;
  throw new InvalidArgumentError("Give a number of seconds above 0.");
}

/** `\n` is ENTER, and `\\n` is a backslash and an n. */
function withEnters(text: string): string {
  return text.replace(/\\?\\n/g, (match) => (match === "\\n" ? "\n" : "\\n"));
}

function declareOptions(command: Command): void {
  command
    .optionsGroup("Machine:")
    .addOption(machineOption())
    .option("--rom <file>", "use your own ROM; repeat it for each ROM of the model", (path, paths: string[] = []) => [
      ...paths,
      path,
    ])
    .addOption(new Option("--issue <n>", "the board of a 16K or 48K; default: 3").choices(["2", "3"]))
    .option("--late-timing", "a warm ULA, whose picture is one T-state later")
    .option("--no-translate", "run the interpreter alone")
    .option("--timeout <seconds>", "emulated seconds that one step may take", seconds, DEFAULT_TIMEOUT)
    .optionsGroup("Tape:")
    .option("--load <name>", "the program to load; default: the first")
    .option("--no-load", "only insert the tape")
    .addOption(
      new Option("--load-speed <speed>", "by a trap, or by pulses through the EAR bit; default: instant").choices([
        "instant",
        "real",
      ]),
    )
    .option("--play-as <name>", "the file to play when the wanted name is not on the tape and several would fit")
    .option("--exact-names", "never play a file under another name");
}

function declareOutputs(command: Command): void {
  command
    .optionsGroup("Outputs:")
    .option("--scr <file>", "the 6,912 bytes of the display file")
    .option("--png <file>", "the last frame as the beam drew it, with border")
    .option("--dump <file>", "65,536 bytes, as the CPU sees them")
    .option("--snapshot <file>", "SNA, Z80 or SZX, by extension")
    .option("--save-tape <file>", "what the machine saved: TAP, TZX, PZX or WAV, by extension")
    .option("--wav <file>", "the sound of the run")
    .option("--vars", "after the screen, print BASIC's variables")
    .option("--json", "print the machine, time, registers, screen and notes as JSON");
}

export function register(program: Command, extensions: readonly RunExtension[]): void {
  const steps: Step[] = [];
  const command = program
    .command("run")
    .summary("run a tape, snapshot or listing headless, and print the screen")
    .description(
      "Runs a tape, a snapshot or a listing, or with no file a booted machine, then prints the screen. Steps may " +
        "repeat, and run in the order given. With none, it runs until BASIC gives a report or the screen has been " +
        "still for five emulated seconds.",
    )
    .argument("[file]", 'the file to open, or "-" for standard input');
  const addStep: AddStep = (flags, description, parse) => {
    const option = new Option(flags, description).helpGroup("Steps:");
    command.addOption(option.argParser((value) => void steps.push(parse(value))));
  };
  // Only the last step waits for the program to answer a key. Any other is followed by a step that can watch for that.
  const keyStep = (method: "type" | "press", value: string): Step => {
    const step: Step = (spectrum) => spectrum[method](value, { settle: step === steps.at(-1) });
    return step;
  };

  declareOptions(command);
  addStep("--type <text>", "type, spelling out any keywords; \\n is ENTER", (text) =>
    keyStep("type", withEnters(text)),
  );
  addStep("--press <key>", "press one key or chord: a, ENTER, CAPS+SPACE, SYMBOL+p", (key) => keyStep("press", key));
  addStep("--wait <text>", "run until the screen shows the text", (text) => (spectrum) => spectrum.waitForText(text));
  addStep("--frames <n>", "run until n frames have ended", (text) => {
    const count = wholeNumber(0, 2 ** 31 - 1)(text);
    return (spectrum) => spectrum.runFrames(count);
  });
  declareOutputs(command);
  for (const extension of extensions) extension.declare(command, addStep);

  command
    .addHelpText(
      "after",
      examples(
        "jszx run list-3.5.tap --load HANGMAN --wait=----- --type aple --png won.png",
        "jszx run --type 'for i=1 to 3: print i*i: next i\\n' --vars",
        "jszx run game.bas --frames 500 --json",
      ),
    )
    .action(async (file: string | undefined, options: RunOptions): Promise<void> => {
      const { runSteps } = await import("./run-steps.ts");
      await runSteps(file, options, steps, extensions);
    });
}
