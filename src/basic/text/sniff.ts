import { keywordAt, tokenise, toPlainText } from "../../basic-rom/index.ts";

const SAMPLE_LENGTH = 16_384;
const SAMPLE_COLUMNS = 80;

/** Does a command come first, after any line number? */
export function beginsWithCommand(line: string): boolean {
  const text = toPlainText(line.trimStart().slice(0, SAMPLE_COLUMNS)).replace(/^\d+/, "");
  return (["128", "ts2068"] as const).some((dialect) => {
    const [first] = tokenise(text, { dialect });
    return first?.kind === "keyword" && keywordAt(first.code, dialect)?.role === "command";
  });
}

/** Is this text that is meant as BASIC, even if it has mistakes? */
export function isListing(text: string): boolean {
  const lines = text.slice(0, SAMPLE_LENGTH).split("\n");
  if (lines.some((line) => /[^\P{Cc}\t\f]/u.test(line))) return false;
  if (lines.some((line) => /^(#(program|array) +"|Var [a-z][\w$]*: )/.test(line))) return true;
  const content = lines.filter((line) => !/^\s*(#|@\w+:\s*$|$)/.test(line));
  const commands = content.filter(beginsWithCommand);
  return commands.some((line) => /^\s*\d/.test(line)) || commands.length * 3 > content.length * 2;
}
