#!/usr/bin/env node
import { tuneEngine } from "./engine.ts";
import { BAD_INPUT, main } from "./program.ts";
import { note } from "./terminal.ts";

tuneEngine();

// A reader such as `head` may leave early. That is no error, and output files are still wanted.
process.stdout.on("error", (error: NodeJS.ErrnoException): void => {
  if (error.code === "EPIPE") return;
  note(`Cannot write to standard output: ${error.message}`);
  process.exitCode = BAD_INPUT;
});

void main(process.argv.slice(2));
