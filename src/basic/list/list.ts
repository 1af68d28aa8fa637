import { badArgument } from "../../arguments.ts";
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
import { DEFAULT_MODEL, type ModelId } from "../../ula/index.ts";
import { namesIn } from "../build.ts";
import { fromBinaryString, toHex } from "../bytes.ts";
import { capacity } from "../capacity.ts";
import type { BasicFile } from "../file.ts";
import { SyntaxChecker } from "../rom/syntax-check.ts";
import {
  describeGap,
  type Gap,
  hasLinesPastBreak,
  listOf,
  mayBeProtected,
  type Survey,
  surveyProgram,
} from "../salvage/survey.ts";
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
  /** If the file is cut off or damaged, sentences that say where. */
  readonly damage?: string;
}

const BYTES_IN_A_ROW = 24;
const MOST_NAMED = 6;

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

function listGap(gap: Gap): string[] {
  const readable = gap.text ? [`# It reads: ${gap.text}`] : [];
  return [`# Damaged: ${describeGap(gap)}.`, ...readable, ...hexRows("#gap", gap.bytes)];
}

/** A program as the ROM would walk it, with any bytes that follow its last line. */
function asItIs({ header, data }: BasicFile, forced: ModelId | undefined): Survey & { tail: Uint8Array } {
  const program = data.subarray(0, header.parameter2);
  const { lines, end } = readLines(program);
  const [tail, variables] = [program.subarray(end), data.subarray(program.length)];
  return { parts: lines.map((line) => ({ line })), tail, variables, machine: forced ?? dialectUsed(program) };
}

async function listProgram(program: Survey & { tail?: Uint8Array }, size: number, slots: boolean): Promise<string[]> {
  const { parts, tail = new Uint8Array(), variables, machine } = program;
  const checker = await SyntaxChecker.for(dialectOf(machine));
  const drafts = new Map(
    parts.filter((part) => "line" in part).map((part) => [part, new LineDraft(part.line, checker, slots)]),
  );
  const apparentDialect = settle([...drafts.values()], checker.dialect, variables);

  const rows = machine === DEFAULT_MODEL && apparentDialect === "48" ? [] : [`#machine ${machine}`];
  let isRaw = false;
  const setRaw = (raw: boolean): void => {
    if (raw !== isRaw) rows.push(raw ? "#raw" : "#endraw");
    isRaw = raw;
  };
  let highest = -1;
  for (const part of parts) {
    if ("bytes" in part) {
      rows.push(...listGap(part));
      continue;
    }
    const { line, isRejected, text } = drafts.get(part)!;
    setRaw(isRejected || line.overruns || !line.terminated || line.number <= highest || line.number > LAST_LINE);
    if (!isRaw) highest = line.number;
    if (part.doubt) rows.push(`# Doubtful: line ${line.number} ${part.doubt}.`);
    rows.push(`${String(line.number).padStart(4)}${text ? ` ${text}` : ""}`);
  }
  if (tail.length > 0 || size > capacity(machine)) setRaw(true);
  return [...rows, ...hexRows("#bytes", tail), ...listVariables(variables)];
}

/** The survey of a program, if there is damage that its listing should mark or pick up after. */
export async function surveyIfDamaged(file: BasicFile, machine?: ModelId): Promise<Survey | undefined> {
  const isMerelyCut = file.data.length < file.header.length && !file.unheard?.some(([from]) => from < file.data.length);
  if (file.health === "damaged" && !isMerelyCut) return surveyProgram(file, machine);
  const { lines, end } = readLines(file.data.subarray(0, file.header.parameter2));
  const isUnbroken = end === file.header.parameter2 && lines.every((line) => line.terminated && !line.overruns);
  const survey = isUnbroken ? undefined : await surveyProgram(file, machine);
  return survey && hasLinesPastBreak(file, survey) ? survey : undefined;
}

function describeSurvey({ parts }: Survey): string | undefined {
  const gaps = parts.filter((part) => "bytes" in part).map(describeGap);
  const doubtful = parts.flatMap((part) => ("line" in part && part.doubt ? part.line.number : []));
  const sentences = [
    ...(gaps.length > 0 ? [`Damaged: ${listOf(gaps, MOST_NAMED)}.`] : []),
    ...(doubtful.length > 0
      ? [`In doubt: line${doubtful.length > 1 ? "s" : ""} ${listOf(doubtful, MOST_NAMED)}.`]
      : []),
  ];
  return sentences.length > 0 ? `${sentences.join(" ")} The listing marks each place.` : undefined;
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

/** Lists a program with its variables, or an array. A damaged one is listed as far as it goes, and its faults are marked. */
export async function listFile(whole: BasicFile, options: ListOptions = {}): Promise<Listing> {
  if (!whole?.header) throw badArgument("The file of listFile", "one of a Tape's files that has a header", whole);
  const { header } = whole;
  if (header.type === "code") throw new JszxError("That file is CODE, not BASIC, so it has no listing.");
  const file = { ...whole, data: whole.data.subarray(0, header.length) };
  const name = spellString(fromBinaryString(header.name.replace(/ +$/, "")));
  const survey = header.type === "program" ? await surveyIfDamaged(file, options.machine) : undefined;
  const rows =
    header.type === "program"
      ? [
          `#program ${name}`,
          ...listAutostart(header.parameter1),
          ...(await listProgram(survey ?? asItIs(file, options.machine), file.data.length, options.slots ?? true)),
        ]
      : [`#array ${name}`, ...listArray(file)];
  const isCut = file.data.length < header.length;
  const marked = survey && describeSurvey(survey);
  const sentences = [
    isCut && (marked ? `The file has only ${file.data.length} of its ${header.length} bytes.` : describeDamage(file)),
    marked,
    marked &&
      mayBeProtected(file) &&
      "Its checksum is right, so this may be its protection against LIST, and no fault.",
    !isCut &&
      !marked &&
      file.health === "damaged" &&
      "The file failed its checksum, so something in this listing is wrong.",
  ];
  const damage = sentences.filter(Boolean).join(" ");
  const text = [...(file.remarks ?? []).map((remark) => `# ${remark}`), ...rows, ...(damage ? [`# ${damage}`] : [])];
  return { text: `${text.join("\n")}\n`, ...(damage && { damage }) };
}
