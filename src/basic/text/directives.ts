import { toPlainText } from "../../basic-rom/index.ts";
import { MODEL_IDS, type ModelId } from "../../ula/index.ts";
import { fromHex } from "../bytes.ts";
import { LARGEST_FILE } from "../capacity.ts";
import type { Place, Problems } from "../problems.ts";
import type { SourceLine } from "./source.ts";
import { type EscapeStyle, resolveEscapes, stringCodes } from "./unescape.ts";
import { fromBasincVariable, readVariableText, VariableError } from "./variable-text.ts";

/** What the directives of a listing say. To other tools they are comments. */
export interface Settings {
  /** One character for each byte. */
  name?: string;
  /** Where `#array` says that this is no program but one array. */
  array?: Place;
  /** As the header has it, so 16384 and up mean none. */
  autostart?: { readonly line: number; readonly place: Place; readonly mayMeanNone?: true };
  machine?: ModelId;
  /** Bytes after the last line. */
  readonly tail: { place: Place; bytes: Uint8Array }[];
  /** Bytes that stay where they are written among the lines. */
  readonly gaps: { place: Place; bytes: Uint8Array }[];
  readonly variables: { place: Place; bytes: Uint8Array }[];
  variablesSize: number;
}

export const NAME_LENGTH = 10;
export const LAST_LINE = 9999;
/** From here up, a header's line number means that the program does not start itself. */
export const NO_AUTOSTART_FROM = 0x4000;
/** What the ROM saves for that, give or take a stray low byte. */
export const NO_AUTOSTART = 0x8000;

/** For a program with no autostart, BasinC writes what its blank header holds: two spaces, as the number 8224. */
const TWO_SPACES = 0x2020;

/** Why these codes cannot name a file, if they cannot. */
export function faultInName(codes: readonly number[]): string | undefined {
  if (codes.length > NAME_LENGTH) return `A name on tape has ${NAME_LENGTH} characters at most.`;
  return codes.includes(-1) ? "The name has a character that the Spectrum lacks." : undefined;
}

interface Context {
  readonly settings: Settings;
  readonly style: EscapeStyle;
  readonly problems: Problems;
  readonly place: Place;
}

function takeName({ settings, style, problems, place }: Context, kind: string, written: string): void {
  const codes = stringCodes(resolveEscapes(written.replace(/^"(.*)"$/, "$1"), style).text);
  const fault = faultInName(codes);
  if (fault) problems.error(place, fault);
  else settings.name ??= String.fromCharCode(...codes);
  if (kind.toLowerCase() === "array") settings.array = place;
}

function takeAutostart({ settings, problems, place }: Context, number: number): void {
  if (number > 0xffff) problems.error(place, `There is no line ${number} to start at: the last is ${LAST_LINE}.`);
  else settings.autostart ??= { line: number, place };
}

function takeBasincBlank({ settings, place }: Context): void {
  settings.autostart ??= { line: TWO_SPACES, place, mayMeanNone: true };
}

function takeMachine({ settings, problems, place }: Context, name: string): void {
  const machine = MODEL_IDS.find((id) => id === name.toLowerCase().replace(/k$/, ""));
  if (!machine) problems.error(place, `There is no machine "${name}". Choose from ${MODEL_IDS.join(", ")}.`);
  settings.machine ??= machine;
}

function takeVariable({ settings, style, problems, place }: Context, written: string): void {
  // The program is refused from here on anyway, and a few megabytes of text can describe gigabytes of arrays.
  if (settings.variablesSize > LARGEST_FILE) return;
  const { text, faults } = resolveEscapes(written, style);
  for (const { message } of faults) problems.error(place, message);
  try {
    settings.variables.push({ place, bytes: readVariableText(text) });
    settings.variablesSize += settings.variables.at(-1)!.bytes.length;
  } catch (error) {
    if (!(error instanceof VariableError)) throw error;
    problems.error(place, `This variable cannot be read. ${error.message}`);
  }
}

function takeBytes({ settings, problems, place }: Context, kind: string, hex: string): void {
  const taken = { gap: settings.gaps, bytes: settings.tail }[kind.toLowerCase()] ?? settings.variables;
  if (!/^(\s*[\da-f]{2})+$/i.test(hex)) problems.error(place, "Give each byte as two hexadecimal digits.");
  else if (taken === settings.tail && taken.length === 0) problems.warn(place, "There are bytes after the last line.");
  else if (taken === settings.gaps && taken.at(-1)?.place.line !== place.line - 1) {
    problems.warn(
      place,
      "These bytes are no line, and will upset the program. Delete the #gap rows to leave them out.",
    );
  }
  taken.push({ place, bytes: fromHex(hex) });
}

/** Each is strict enough that no ordinary comment, such as `#program by me`, is taken for it. */
const DIRECTIVES: readonly (readonly [RegExp, (context: Context, ...parts: string[]) => void])[] = [
  [/^#(program|array)\s+(".*"|\S+)$/i, takeName],
  [/^auto\s+8224$/i, takeBasincBlank],
  [/^(?:#autostart|auto)\s+(?:none\s+)?\(?(\d+)\)?$/i, (context, number) => takeAutostart(context, Number(number))],
  [/^#autostart$/i, (context) => takeAutostart(context, 0)],
  [/^#machine\s+(\w+)$/i, takeMachine],
  [/^#var\s+([^=]*=.*)$/i, takeVariable],
  [/^#(varbytes|bytes|gap)\s+([\da-f]{2}(?:\s.*)?)$/i, takeBytes],
  // BasinC's checksum of the text, which any edit would spoil.
  [/^check\s+[\da-f]{8}$/i, () => {}],
];

/** True for `#raw`, false for `#endraw`, and undefined for any other line. */
export function rawSwitch(text: string): boolean | undefined {
  const match = /^\s*#(end ?)?raw\s*$/i.exec(text);
  return match ? !match[1] : undefined;
}

export function isDirective(line: string): boolean {
  const text = toPlainText(line).trim();
  return fromBasincVariable(text) !== undefined || DIRECTIVES.some(([pattern]) => pattern.test(text));
}

/** Acts on a line if it is a directive, ours or BasinC's. */
export function takeDirective(line: SourceLine, settings: Settings, style: EscapeStyle, problems: Problems): boolean {
  const text = toPlainText(line.text).trim();
  const context: Context = { settings, style, problems, place: line.place() };
  const variable = fromBasincVariable(text);
  if (variable) takeVariable(context, variable);
  for (const [pattern, take] of variable ? [] : DIRECTIVES) {
    const match = pattern.exec(text);
    if (!match) continue;
    take(context, ...match.slice(1));
    return true;
  }
  return variable !== undefined;
}
