import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { COMMANDS } from "./commands.ts";
import { forgetFiles } from "./files.ts";
import { expandPath, expandPaths } from "./paths.ts";
import { BAD_INPUT, examples, note, reportError } from "./terminal.ts";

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

/** Every argument names input files, unless it is called "out". Not every shell expands wildcards, so we do. */
async function expandArguments(_: Command, { registeredArguments, processedArgs }: Command): Promise<void> {
  for (const [index, argument] of registeredArguments.entries()) {
    const value = processedArgs[index];
    if (argument.name() === "out" || value === undefined) continue;
    processedArgs[index] = await (argument.variadic ? expandPaths(value) : expandPath(value));
  }
}

function createProgram(): Command {
  const program = new Command("jszx")
    .description("A ZX Spectrum and Timex emulator that opens old tapes, in a browser or headless.")
    .version(manifest.version, "-V, --version", "print the version")
    .helpOption("-h, --help", "print this help")
    .helpCommand("help [command]", "print a command's help")
    // Without this, `run --type -V` would print the version.
    .enablePositionalOptions()
    .hook("preAction", expandArguments)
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

/** Runs one command line. Whatever goes wrong becomes one line on standard error and `process.exitCode`. */
export async function main(args: readonly string[]): Promise<void> {
  forgetFiles();
  try {
    await createProgram().parseAsync(args, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : BAD_INPUT;
    else reportError(error);
  }
}
