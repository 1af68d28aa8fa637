import { tuneEngine } from "./engine.ts";
import { main } from "./program.ts";
import { BAD_INPUT, note, raiseStatus } from "./terminal.ts";

tuneEngine();

// A reader such as `head` may leave early. That is no error, and output files are still wanted.
process.stdout.on("error", (error: NodeJS.ErrnoException): void => {
  if (error.code === "EPIPE") return;
  note(`Cannot write to standard output: ${error.message}`);
  raiseStatus(BAD_INPUT);
});
// If standard error fails too, there is nowhere left to say so.
process.stderr.on("error", (): void => {});

void main(process.argv.slice(2));
