import type { Command } from "commander";
import { register as basic } from "./basic.ts";
import { register as conformance } from "./conformance.ts";
import { register as run } from "./run.ts";
import type { RunExtension } from "./run-extension.ts";
import { register as serve } from "./serve.ts";
import { register as tape } from "./tape.ts";

const RUN_EXTENSIONS: readonly RunExtension[] = [];

/** Every command, in the order of the help. */
export const COMMANDS: readonly ((program: Command) => void)[] = [
  (program) => run(program, RUN_EXTENSIONS),
  serve,
  tape,
  basic,
  conformance,
];
