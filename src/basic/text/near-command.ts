import { type Dialect, keywords } from "../../basic-rom/index.ts";

/** One letter wrong, missing or spare, or two swapped. */
function isOneSlipFrom(a: string, b: string): boolean {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const restsMatch = (skipA: number, skipB: number): boolean => a.slice(at + skipA) === b.slice(at + skipB);
  const isSwapped = a[at] === b[at + 1] && a[at + 1] === b[at] && restsMatch(2, 2);
  return restsMatch(1, 1) || restsMatch(0, 1) || restsMatch(1, 0) || isSwapped;
}

/** The command that a word may be a slip of the finger for. */
export function nearCommand(word: string, dialect: Dialect): string | undefined {
  const upper = word.toUpperCase();
  return keywords(dialect).find(({ name, role }) => role === "command" && isOneSlipFrom(upper, name.replace(" ", "")))
    ?.name;
}
