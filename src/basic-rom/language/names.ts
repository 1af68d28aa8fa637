const STRING = /"[^"]*"?/g;
const BRACKETS = /\([^()]*\)/g;
const ASSIGNMENT =
  /(?:^\s*\d+|^|:|then)\s*(?:(rem)|(?:let|for)\s*([a-z][a-z\d ]{0,255})=|(def\s*fn|input|read)([^:]*))/gi;
/** The parts of an INPUT that are not variables. */
const PRINT_ITEM = /^(?:at|tab|ink|paper|flash|bright|inverse|over)[\s\d]/i;

function targetsOf(command: string, rest: string): string[] {
  if (/^def/i.test(command)) return /\(([^)]*)/.exec(rest)?.[1]?.split(",") ?? [];
  // INPUT PI is a short way to clear the bottom of the screen.
  if (/^input\s*pi\s*$/i.test(command + rest)) return [];
  const items = rest.replace(BRACKETS, "$$").replace(/\bat\b[^,;]*,[^,;']*;/gi, ";");
  return items.split(/[,;']/).filter((item) => !PRINT_ITEM.test(item.trim()));
}

/**
 * The numeric variables that lines of text give values to, as spelt and in lower case. They tell the variable `ln`
 * from the function, and `cost` from `COS t`.
 */
export function assignedNames(lines: Iterable<string>): Set<string> {
  const names = new Set<string>();
  for (const line of lines) {
    for (const [, rem, assigned, command, rest] of line.replace(STRING, '"').matchAll(ASSIGNMENT)) {
      if (rem) break;
      for (const target of assigned ? [assigned] : targetsOf(command!, rest!)) {
        const name = target.trim().replace(/ +/g, " ");
        if (!/^[a-z][a-z\d ]*$/i.test(name)) continue;
        names.add(name).add(name.toLowerCase()).add(name.toLowerCase().replaceAll(" ", ""));
      }
    }
  }
  return names;
}
