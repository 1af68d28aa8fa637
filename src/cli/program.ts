import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { JszxError } from "../index.ts";
import { COMMANDS } from "./commands.ts";
import { examples, note } from "./terminal.ts";

export const BAD_INPUT = 2;

function fullName(command: Command): string {
  return command.parent ? `${fullName(command.parent)} ${command.name()}` : command.name();
}

/** Makes each usage error one line, which ends by naming the help of the command that it is about. */
function shortenErrors(command: Command): void {
  command.exitOverride().configureOutput({
    outputError(message: string): void {
      const cause = message
        .replace(/^error: /, "")
        .trim()
        .replace(/\n\((Did you mean .*)\)$/, ". $1");
      note(`${cause}${/[.?]$/.test(cause) ? "" : "."} See '${fullName(command)} --help'.`);
    },
  });
  command.commands.forEach(shortenErrors);
}

function createProgram(): Command {
  const program = new Command("jszx")
    .description("A ZX Spectrum and Timex emulator that opens old tapes, in a browser or headless.")
    .version(manifest.version, "-V, --version", "print the version")
    .helpOption("-h, --help", "print this help")
    .helpCommand("help [command]", "print a command's help")
    // Without this, `run --type -V` would print the version.
    .enablePositionalOptions()
    .addHelpText(
      "after",
      `${examples(
        "jszx serve game.tzx",
        "jszx run list-3.5.tap --load HANGMAN --wait=----- --type aple",
        "jszx tape check club-tapes/",
      )}\n\nExit status: 0 done, 1 the thing checked fell short, 2 bad usage or unreadable input.`,
    );
  for (const register of COMMANDS) register(program);
  shortenErrors(program);
  return program;
}

function exitStatusOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : BAD_INPUT;
  // TapeError is known by name, so that commands which read no tape need not load the parser.
  const expected = error instanceof JszxError || (error instanceof Error && error.name === "TapeError");
  if (expected) note(error.message);
  else if (process.env.JSZX_DEBUG) console.error(error);
  else note(`Internal error: ${error}. Please report it; JSZX_DEBUG=1 shows where it happened.`);
  return BAD_INPUT;
}

/** Runs one command line. Whatever goes wrong becomes one line on standard error and `process.exitCode`. */
export async function main(args: readonly string[]): Promise<void> {
  try {
    await createProgram().parseAsync(args, { from: "user" });
  } catch (error) {
    process.exitCode = exitStatusOf(error);
  }
}
