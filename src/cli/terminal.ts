import { JszxError } from "../index.ts";

/** The exit status when the thing checked fell short, and for bad usage, unreadable input or an unwritable output. */
export const FELL_SHORT = 1;
export const BAD_INPUT = 2;

/**
 * Characters that a terminal would obey rather than show: controls, line separators and direction overrides. And the
 * lone surrogates that stand for the bytes of a file name that is not UTF-8.
 */
const UNSAFE = /[\p{Cc}\p{Cs}\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/gu;

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Text from a tape or a file name, as one line that cannot move the cursor or change colours. */
export function safe(text: string): string {
  return text.replace(UNSAFE, (character) => escaped(character).replace(/^\\u(00|dc)/, "\\x"));
}

/** Writes a result to standard output. Whatever came from a file must have been through `safe`. */
export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

/** JSON that is as safe to show as `safe` text. */
export function formatJson(value: unknown): string {
  // JSON.stringify escapes only the first 32 controls, so any line break that is left is its own.
  return JSON.stringify(value, null, 2).replace(UNSAFE, (character) =>
    character === "\n" ? "\n" : escaped(character),
  );
}

export function printJson(value: unknown): void {
  print(formatJson(value));
}

/** Writes one line of news, or an error, to standard error. */
export function note(text: string): void {
  process.stderr.write(`jszx: ${safe(text)}\n`);
}

/** The end of a command's help. */
export function examples(...lines: string[]): string {
  return `\n${lines.length === 1 ? "Example" : "Examples"}:\n${lines.map((line) => `  ${line}`).join("\n")}`;
}

/** Raises the exit status, and never lowers it. */
export function raiseStatus(status: number): void {
  process.exitCode = Math.max(status, Number(process.exitCode ?? 0));
}

/** Says what went wrong in one line, and sets the exit status. */
export function reportError(error: unknown): void {
  // TapeError is known by name, so that commands which read no tape need not load the parser.
  const expected = error instanceof JszxError || (error instanceof Error && error.name === "TapeError");
  if (expected) note(error.message);
  else if (process.env.JSZX_DEBUG) console.error(error);
  else note(`Internal error: ${error}. Please report it; JSZX_DEBUG=1 shows where it happened.`);
  raiseStatus(BAD_INPUT);
}

/** Does each job, such as writing an output, even if an earlier one fails. Each failure is reported. */
export async function doEach(jobs: Iterable<() => unknown>): Promise<void> {
  for (const job of jobs) {
    try {
      await job();
    } catch (error) {
      reportError(error);
    }
  }
}
