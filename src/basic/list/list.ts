import {
  CODE,
  type Dialect,
  dialectOf,
  dialectUsed,
  readLines,
  readVariables,
  VARIABLE_TAG,
} from "../../basic-rom/index.ts";
import { joinBytes, wordBytes } from "../../bytes.ts";
import { JszxError } from "../../errors.ts";
import type { ModelId } from "../../ula/index.ts";
import { namesIn } from "../build.ts";
import { fromBinaryString, toHex } from "../bytes.ts";
import { capacity } from "../capacity.ts";
import type { BasicFile } from "../file.ts";
import { SyntaxChecker } from "../rom/syntax-check.ts";
import { LAST_LINE, NO_AUTOSTART, NO_AUTOSTART_FROM } from "../text/directives.ts";
import { spellString } from "../text/escapes.ts";
import { writeVariableText } from "../text/variable-text.ts";
import { dialectNeeded } from "../typed-line.ts";
import { LineDraft } from "./line-draft.ts";

export interface ListOptions {
  /** Whose keywords and rounding to assume. By default the 48K's, unless the program uses another's keywords. */
  readonly machine?: ModelId | undefined;
  /** False leaves out what calls of FN have left in the lines of their DEF FNs, which makes no difference to a run. */
  readonly slots?: boolean;
}

export interface Listing {
  /** Builds to the same bytes. */
  readonly text: string;
  /** If the file is cut off, a sentence that says where it stops. */
  readonly damage?: string;
}

const BYTES_IN_A_ROW = 24;

function hexRows(directive: string, bytes: Uint8Array): string[] {
  const row = (index: number): Uint8Array => bytes.subarray(index * BYTES_IN_A_ROW, (index + 1) * BYTES_IN_A_ROW);
  return Array.from(
    { length: Math.ceil(bytes.length / BYTES_IN_A_ROW) },
    (_, n) => `${directive} ${toHex(row(n), " ")}`,
  );
}

function listVariables(bytes: Uint8Array): string[] {
  const { variables, end } = readVariables(bytes);
  const rows = variables.flatMap((variable) => {
    const own = bytes.subarray(variable.offset, variable.offset + variable.length);
    return `#var ${writeVariableText(variable, own).join("\\\n  ")}`;
  });
  return [...rows, ...hexRows("#varbytes", bytes.subarray(end))];
}

function listAutostart(line: number): string[] {
  if (line === NO_AUTOSTART) return [];
  return [line < NO_AUTOSTART_FROM ? `#autostart ${line}` : `#autostart none (${line})`];
}

/** Escapes change which variables a listing seems to assign, and that changes how other lines are read. */
function settle(drafts: readonly LineDraft[], dialect: Dialect, variables: Uint8Array): Dialect {
  for (;;) {
    const texts = drafts.map(({ plain }) => plain.text);
    const names = namesIn(texts, variables);
    const repaired = drafts.filter((draft) => draft.repair({ dialect, names }));
    if (repaired.length === 0) return dialectNeeded(texts, names);
  }
}

async function listProgram(program: Uint8Array, variables: Uint8Array, options: ListOptions): Promise<string[]> {
  const { machine = dialectUsed(program), slots = true } = options;
  const checker = await SyntaxChecker.for(dialectOf(machine));
  const { lines, end } = readLines(program);
  const drafts = lines.map((line) => new LineDraft(line, checker, slots));
  const apparentDialect = settle(drafts, checker.dialect, variables);

  const rows = machine === "48" && apparentDialect === "48" ? [] : [`#machine ${machine}`];
  let isRaw = false;
  const setRaw = (raw: boolean): void => {
    if (raw !== isRaw) rows.push(raw ? "#raw" : "#endraw");
    isRaw = raw;
  };
  let highest = -1;
  for (const { line, isRejected, text } of drafts) {
    setRaw(isRejected || line.overruns || !line.terminated || line.number <= highest || line.number > LAST_LINE);
    if (!isRaw) highest = line.number;
    rows.push(`${String(line.number).padStart(4)}${text ? ` ${text}` : ""}`);
  }
  if (end < program.length || program.length + variables.length > capacity(machine)) setRaw(true);
  return [...rows, ...hexRows("#bytes", program.subarray(end)), ...listVariables(variables)];
}

function listArray({ header, data }: BasicFile): string[] {
  const isText = header.type === "characters";
  const name = VARIABLE_TAG[isText ? "character-array" : "number-array"] | ((header.parameter1 >> 8) & 0x1f);
  const whole = new Uint8Array(header.length).fill(isText ? CODE.space : 0);
  whole.set(data);
  return listVariables(joinBytes([[name], wordBytes(whole.length), whole]));
}

function describeDamage({ header, data }: BasicFile): string {
  const start = `The file is cut off after ${data.length} of its ${header.length} bytes`;
  if (header.type !== "program") return `${start}; the rest of the array is listed as blank.`;
  if (data.length >= header.parameter2) return `${start}: its lines are whole, but not its variables.`;
  const last = readLines(data).lines.at(-1);
  return last
    ? `${start}: it stops ${last.overruns ? "in" : "after"} line ${last.number}.`
    : `${start}, before its first line.`;
}

/** Lists a program with its variables, or an array. A damaged one is listed as far as it goes. */
export async function listFile(whole: BasicFile, options: ListOptions = {}): Promise<Listing> {
  const { header } = whole;
  if (header.type === "code") throw new JszxError("That file is CODE, not BASIC, so it has no listing.");
  const file = { header, data: whole.data.subarray(0, header.length) };
  const name = spellString(fromBinaryString(header.name.replace(/ +$/, "")));
  const program = file.data.subarray(0, header.parameter2);
  const rows =
    header.type === "program"
      ? [
          `#program ${name}`,
          ...listAutostart(header.parameter1),
          ...(await listProgram(program, file.data.subarray(program.length), options)),
        ]
      : [`#array ${name}`, ...listArray(file)];
  if (file.data.length === header.length) return { text: `${rows.join("\n")}\n` };
  const damage = describeDamage(file);
  return { text: `${rows.join("\n")}\n# ${damage}\n`, damage };
}
