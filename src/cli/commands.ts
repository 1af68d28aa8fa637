import type { Command } from "commander";

/** Every command, in the order of the help. */
export const COMMANDS: readonly ((program: Command) => void)[] = [];
