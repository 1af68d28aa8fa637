/** Characters that a terminal would obey rather than show: controls, line separators and direction overrides. */
const UNSAFE = /[\p{Cc}\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/gu;

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Text from a tape or a file name, as one line that cannot move the cursor or change colours. */
export function safe(text: string): string {
  return text.replace(UNSAFE, (character) => escaped(character).replace("\\u00", "\\x"));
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
