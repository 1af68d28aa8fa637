import {
  CODE,
  type Dialect,
  keywordAt,
  keywords,
  lineText,
  reportFor,
  scanLine,
  TOKEN,
} from "../../basic-rom/index.ts";
import { joinBytes, toBinaryString } from "../../bytes.ts";
import { MODELS } from "../../ula/index.ts";
import { fromBinaryString } from "../bytes.ts";
import { nearCommand } from "../text/near-command.ts";
import type { SyntaxChecker, SyntaxResult } from "./syntax-check.ts";

// The ROM only ever points at a place. These work out what is wrong there, often by asking it whether a cure works.

export interface Reason {
  /** An index into the typed line. */
  readonly at: number;
  readonly message: string;
}

/** The statement that the ROM gave up in. */
interface Suspect {
  readonly checker: SyntaxChecker;
  readonly bytes: Uint8Array;
  /** One character for each of `bytes`, with the insides of strings blanked. */
  readonly shape: string;
  readonly at: number;
  readonly followsThen: boolean;
}

const MOST_STATEMENTS = 127;
const token = (name: keyof typeof TOKEN): string => String.fromCharCode(TOKEN[name]);

/** Words of other BASICs, and what to do here instead. */
const FOREIGN: readonly (readonly [RegExp, string])[] = [
  [/^ELSE/, "Put a second IF on the next line."],
  [/^END$/, "Use STOP."],
  [/^(WHILE|WEND|REPEAT|UNTIL|DO|LOOP)$/, "Use IF and GO TO."],
  [/^ON$/, "Work the line number out, as in GO TO 100*n."],
  [/^LOCATE$/, "Use PRINT AT row,column."],
  [/^(LEFT|RIGHT|MID)$/, "Slice the string, as in a$(2 TO 4)."],
  [/^MOD$/, "Use a-b*INT (a/b)."],
  [/^ASC$/, "Use CODE."],
];

function foreignWord(word: string, dialect: Dialect): string | undefined {
  const name = word.toUpperCase();
  const advice = FOREIGN.find(([pattern]) => pattern.test(name))?.[1];
  if (advice) return `Sinclair BASIC has no ${name.startsWith("ELSE") ? "ELSE" : name}. ${advice}`;
  const owner = (["128", "ts2068"] as const).find((other) => keywords(other).some((each) => each.name === name));
  const isOurs = keywords(dialect).some((each) => each.name === name);
  return owner && !isOurs ? `${name} is a keyword of the ${MODELS[owner].name} only.` : undefined;
}

function notACommand({ checker: { dialect }, bytes, shape, followsThen }: Suspect): Reason | undefined {
  const at = shape.search(/[^\0- ]|\f/);
  if (at < 0 || keywordAt(bytes[at]!, dialect)?.role === "command") return undefined;
  const rest = shape.slice(at);
  const word = /^[a-z]+/i.exec(rest)?.[0];
  const say = (message: string): Reason => ({ at, message });
  if (followsThen && /^\d/.test(rest)) return say("THEN needs a command: write THEN GO TO and the line number.");
  if (/^[a-z][a-z\d]*\$?(\(.*\))?=/i.test(rest)) return say("LET is missing. Every assignment needs it.");
  if (!word) return say("A statement has to begin with a command, such as PRINT or LET.");
  const near = nearCommand(word, dialect);
  return say(foreignWord(word, dialect) ?? `"${word}" is not a command.${near ? ` Did you mean ${near}?` : ""}`);
}

/** Mistakes that can be seen. The first group of each pattern is where. */
const PATTERNS: readonly (readonly [RegExp, string])[] = [
  [/^[^"]*(?:"[^"]*"[^"]*)*(")[^"]*$/d, "This string has no closing quote."],
  [/(@)\w/d, "There is no such label."],
  [/([a-z][a-z\d]+) ?\$/di, "The name of a string is one letter and $, such as a$."],
  [/([a-z][a-z\d]+)\(/di, "The name of an array is one letter, and there is no function of this name."],
  [
    new RegExp(`[${token("FOR")}${token("NEXT")}]([a-z][a-z\\d])`, "di"),
    "The variable of a loop has a one-letter name.",
  ],
  [new RegExp(`${token("FN")}([a-z][a-z\\d])`, "di"), "The name of a function is one letter."],
  [new RegExp(`^${token("NEXT")}()$`, "d"), "NEXT needs the loop's variable, as in NEXT i."],
  [/(==|!=|=<|=>|><)/d, "The comparisons are = <> < > <= and >=."],
  [
    /(?<![a-z\d])(0x)[\da-f]/di,
    "Sinclair BASIC has no hexadecimal numbers. Write it in decimal, or with BIN in binary.",
  ],
  [/(\*\*)/d, "A power is written with ↑ or ^."],
  [/[a-z\d](_|%)/di, "A name can have only letters and digits."],
];

function visibleMistake({ shape, checker }: Suspect): Reason | undefined {
  for (const { 0: word, index } of shape.matchAll(/[a-z]{2,}/gi)) {
    const isCalled = /^[$(]/.test(shape.slice(index + word.length)) || /^(else|mod)/i.test(word);
    const message = isCalled && foreignWord(word, checker.dialect);
    if (message) return { at: index, message };
  }
  for (const [pattern, message] of PATTERNS) {
    const at = pattern.exec(shape)?.indices?.[1]?.[0];
    if (at !== undefined) return { at, message };
  }
  return undefined;
}

function unbalancedBracket({ shape }: Suspect): Reason | undefined {
  const open: number[] = [];
  for (const { 0: bracket, index } of shape.matchAll(/[()]/g)) {
    if (bracket === "(") open.push(index);
    else if (open.pop() === undefined) return { at: index, message: "This bracket was never opened." };
  }
  return open.length > 0 ? { at: open.at(-1)!, message: "This bracket is never closed." } : undefined;
}

function missingPart({ shape, at }: Suspect): Reason | undefined {
  const lacks = (command: keyof typeof TOKEN, part: string): boolean =>
    shape.trimStart().startsWith(token(command)) && !shape.includes(part);
  if (lacks("IF", token("THEN"))) return { at, message: "IF needs THEN after its condition." };
  if (lacks("LET", "=")) return { at, message: "LET needs a name, = and a value, as in LET a=1." };
  const isWholeLoop = !lacks("FOR", "=") && !lacks("FOR", token("TO"));
  return isWholeLoop ? undefined : { at, message: "FOR needs a start and an end, as in FOR i=1 TO 10." };
}

/** What to put in where the ROM stopped, and what it means if the ROM then accepts the statement. */
type Cure = readonly [insertions: readonly string[], message: string];

const CURES_BEFORE_A_VALUE: readonly Cure[] = [
  [["1", '""', "a", "a$", "1,1", "1,1,1", "a=1", "a(1)", "(1,1)"], "A value or a name is missing here."],
];
const CURES_AFTER_A_VALUE: readonly Cure[] = [
  [[",1", ",1,1"], "Another number is needed here, after a comma."],
  [[";"], "A separator such as ; or an operator is missing here."],
  [[","], "A comma or an operator is missing here."],
  [["+"], "An operator is missing here."],
];
const COLON_CURE: Cure = [[":"], "A colon is missing between two statements."];

function curable({ checker, bytes, shape, at }: Suspect): Reason | undefined {
  const works = (cure: string): boolean =>
    checker.accepts(joinBytes([bytes.subarray(0, at), fromBinaryString(cure), bytes.subarray(at)]));
  const cures = /[a-z\d.$")] *$/i.test(shape.slice(0, at)) ? CURES_AFTER_A_VALUE : CURES_BEFORE_A_VALUE;
  const message = [...cures, COLON_CURE].find(([insertions]) => insertions.some(works))?.[1];
  return message ? { at, message } : undefined;
}

const TEXT_KEYWORDS = (
  ["INKEY$", "SCREEN$", "VAL$", "STR$", "CHR$", "CODE", "VAL", "LEN", "LOAD", "SAVE", "MERGE", "VERIFY"] as const
).map(token);

function unexpected({ checker, bytes, shape, at }: Suspect): Reason {
  const isSpare = at < bytes.length && checker.accepts(bytes.subarray(0, at));
  const endsValue = at === bytes.length || `,;')+-*/=<>${token("THEN")}${token("TO")}`.includes(shape[at]!);
  const hasText = /["$]/.test(shape) || TEXT_KEYWORDS.some((each) => shape.includes(each));
  if (endsValue && hasText && !isSpare) {
    return { at, message: "Text and numbers are mixed up before here. VAL and STR$ turn one into the other." };
  }
  if (at === bytes.length) return { at, message: "The statement ends too soon." };
  const word = /^[a-z\d.]+/i.exec(shape.slice(at))?.[0] ?? lineText(bytes.subarray(at, at + 1), checker.dialect);
  const what = word ? `"${word}"` : `code ${bytes[at]}`;
  return {
    at,
    message: isSpare ? `The statement should end before ${what}.` : `The ROM does not expect ${what} here.`,
  };
}

/** Why the ROM rejected a line, and where to look. */
export function explain(
  checker: SyntaxChecker,
  typed: Uint8Array,
  { errNr, at }: NonNullable<SyntaxResult["error"]>,
): Reason {
  const report = reportFor(errNr);
  if (report?.code === "6") {
    const literal = /[\d.]*(e[+-]?\d*)?$/i.exec(toBinaryString(typed.subarray(Math.max(0, at - 100), at)))![0];
    return {
      at: at - literal.length,
      message: "This number is too big: the limit is about 1.7E38, or 16 bits for BIN.",
    };
  }
  if (report?.code === "4")
    return { at, message: "This line is too long, or its brackets too deep, to fit in memory." };

  const pieces = scanLine(typed, checker.dialect);
  const isBreak = ({ kind, code }: (typeof pieces)[number]): boolean => kind === "character" && code === CODE.colon;
  const { statement = 1 } = pieces.findLast(({ from }) => from <= at) ?? {};
  if (statement > MOST_STATEMENTS) return { at, message: `A line can have ${MOST_STATEMENTS} statements at most.` };
  const own = pieces.filter((piece) => piece.statement === statement && !isBreak(piece));
  const start = own[0]?.from ?? at;
  const bytes = typed.subarray(start, own.at(-1)?.to ?? at);
  const shape = toBinaryString(bytes).replace(/"[^"]*"?/g, (string) => string.replace(/[^"]/g, " "));
  const followsThen = typed[start - 1] === TOKEN.THEN;
  const suspect: Suspect = { checker, bytes, shape, at: Math.min(at - start, bytes.length), followsThen };
  const reason =
    notACommand(suspect) ??
    visibleMistake(suspect) ??
    unbalancedBracket(suspect) ??
    missingPart(suspect) ??
    curable(suspect) ??
    unexpected(suspect);
  return { at: start + reason.at, message: reason.message };
}
