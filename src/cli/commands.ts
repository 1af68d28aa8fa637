import type { Command } from "commander";
import { register as basic } from "./basic.ts";
import { register as bench } from "./bench.ts";
import { register as conformance } from "./conformance.ts";
import { register as disasm } from "./disasm.ts";
import { register as library } from "./library.ts";
import { register as run } from "./run.ts";
import { register as serve } from "./serve.ts";
import { register as tape } from "./tape.ts";

/** Every command, in the order of the help. */
export const COMMANDS: readonly ((program: Command) => void)[] = [
  run,
  serve,
  tape,
  library,
  basic,
  disasm,
  conformance,
  bench,
];
