import { badArgument } from "../arguments.ts";
import { assignedNames, codeOf, type Dialect, dialectOf, readVariables, VARIABLE_TAG } from "../basic-rom/index.ts";
import { joinBytes } from "../bytes.ts";
import { JszxError } from "../errors.ts";
import { createTape, fileBlocks, writeTape } from "../tape/index.ts";
import { MODELS, type ModelId } from "../ula/index.ts";
import { type BuiltLine, buildLine } from "./build-line.ts";
import { capacity, LARGEST_FILE } from "./capacity.ts";
import { type BasicFile, programFile } from "./file.ts";
import { orderLines, withGaps } from "./order.ts";
import { withDialectsNamed } from "./other-dialects.ts";
import { type Place, type Problem, Problems } from "./problems.ts";
import { SyntaxChecker } from "./rom/syntax-check.ts";
import { faultInName, NAME_LENGTH, NO_AUTOSTART, NO_AUTOSTART_FROM } from "./text/directives.ts";
import { checkSourceSize, withLineFeeds } from "./text/line-ends.ts";
import { type Outline, outline, type Source, type SourceText } from "./text/outline.ts";
import { dialectNeeded } from "./typed-line.ts";

/** Each overrides the listing's own directive. */
export interface BuildOptions {
  readonly machine?: ModelId | undefined;
  readonly name?: string | undefined;
  readonly autostart?: number | undefined;
  /** The machine to build for unless the listing needs another. By default, the 48K. */
  readonly prefer?: ModelId | undefined;
}

export interface Build {
  /** In the order of the sources. */
  readonly problems: readonly Problem[];
  /** Whose ROM checked the lines. */
  readonly machine: ModelId;
  /** Absent if there is any error. */
  readonly file?: BasicFile;
  /** The same file, as a TAP. */
  readonly tape?: Uint8Array;
}

/** The names that a listing's variables have, whether lines assign them or they are saved with it. */
export function namesIn(texts: readonly string[], variables: Uint8Array): Set<string> {
  const names = assignedNames(texts);
  for (const { name } of readVariables(variables).variables) names.add(name);
  return names;
}

async function textOf({ name, text }: Source): Promise<SourceText> {
  checkSourceSize(text.length, name);
  // An editor gives strings, and need not load the decoder.
  return { name, text: withLineFeeds(typeof text === "string" ? text : (await import("../text.ts")).decodeText(text)) };
}

function chooseMachine(listing: Outline, needed: () => Dialect, { machine, prefer = "48" }: BuildOptions): ModelId {
  if (machine) return machine;
  if (listing.machine) return listing.machine;
  const dialect = needed();
  return dialect === "48" || dialect === dialectOf(prefer) ? prefer : dialect;
}

function chooseName(listing: Outline, [first]: readonly Source[], { name }: BuildOptions): string {
  if (name === undefined && listing.name !== undefined) return listing.name;
  const stem = (first?.name ?? "").replace(/^.*[/\\]/, "").replace(/\.\w+$/, "");
  const fromFile = Array.from(stem, codeOf).filter((code) => code >= 0);
  const codes = name === undefined ? fromFile.slice(0, NAME_LENGTH) : Array.from(name, codeOf);
  const fault = faultInName(codes);
  if (fault) throw new JszxError(`"${name}" cannot name a program. ${fault}`);
  return String.fromCharCode(...codes);
}

function chooseAutostart({ autostart, lines }: Outline, problems: Problems): number | undefined {
  if (!autostart) return undefined;
  const { line, place, mayMeanNone } = autostart;
  if (mayMeanNone && !lines.some(({ number }) => number === line)) return undefined;
  if (line < NO_AUTOSTART_FROM && lines.length > 0 && lines.every(({ number }) => number < line)) {
    problems.warn(place, `The program is to start at line ${line}, which is past its last line, so nothing will run.`);
  }
  return line;
}

async function buildLines(
  listing: Outline,
  dialect: Dialect,
  names: Set<string>,
  problems: Problems,
): Promise<BuiltLine[]> {
  const checker = await SyntaxChecker.for(dialect);
  const built: BuiltLine[] = [];
  let size = 0;
  for (const line of listing.lines) {
    // Past this size the program is refused anyway, and checking megabytes of it would take minutes.
    if (problems.isFull || size > LARGEST_FILE) break;
    built.push(buildLine(line, { dialect, names }, checker, problems));
    size += built.at(-1)!.bytes.length;
  }
  // Keywords inside words are only surprising in a listing that mostly has its spaces.
  const guesses = built.flatMap(({ guess }) => guess ?? []);
  if (guesses.length * 4 <= built.length + 3) for (const { place, message } of guesses) problems.warn(place, message);
  return built;
}

function checkSize(
  parts: { place: Place; bytes: Uint8Array }[],
  machine: ModelId,
  raw: boolean,
  problems: Problems,
): void {
  const total = parts.reduce((sum, { bytes }) => sum + bytes.length, 0);
  const limit = capacity(machine);
  let size = 0;
  const over = parts.find(({ bytes }) => {
    size += bytes.length;
    return size > limit;
  });
  if (!over) return;
  const amount = total > LARGEST_FILE ? `more than ${LARGEST_FILE}` : total;
  const message = `The program is too big from here on: it takes ${amount} bytes, and a ${MODELS[machine].name} has room for ${limit}.`;
  problems.add(raw && total <= LARGEST_FILE ? "warning" : "error", over.place, message);
}

function arrayFile(listing: Outline, place: Place, name: string, problems: Problems): BasicFile {
  const bytes = joinBytes(listing.variables.map((variable) => variable.bytes));
  const tag = (bytes[0] ?? 0) & 0xe0;
  const isArray = tag === VARIABLE_TAG["number-array"] || tag === VARIABLE_TAG["character-array"];
  if (!isArray || listing.lines.length > 0 || readVariables(bytes).variables.length > 1) {
    problems.error(place, "#array needs one #var that is an array, and no lines.");
  }
  // On tape an array's name is in the header, and its length is the file's.
  const data = bytes.subarray(3);
  const type = tag === VARIABLE_TAG["number-array"] ? "numbers" : "characters";
  return { header: { type, name, length: data.length, parameter1: bytes[0]! << 8, parameter2: NO_AUTOSTART }, data };
}

/** Makes one program from listings. Mistakes in them come back as problems; only a bad option or size is thrown. */
export async function buildListing(input: string | readonly Source[], options: BuildOptions = {}): Promise<Build> {
  if (typeof input !== "string" && !Array.isArray(input)) {
    throw badArgument(
      "The listing of buildListing",
      "text (decodeListing makes it from bytes) or a list of sources",
      input,
    );
  }
  const sources = typeof input === "string" ? [{ name: "listing", text: input }] : input;
  const problems = new Problems();
  const sourceTexts = await Promise.all(sources.map(textOf));
  const listing = outline(sourceTexts, problems);
  const name = chooseName(listing, sources, options).padEnd(NAME_LENGTH);
  const texts = listing.lines.map(({ plain }) => plain.text);
  const variables = joinBytes(listing.variables.map(({ bytes }) => bytes));
  const names = namesIn(texts, variables);
  const machine = chooseMachine(listing, () => dialectNeeded(texts, names), options);

  const lines = orderLines(await buildLines(listing, dialectOf(machine), names, problems), problems);
  const parts = [...withGaps(lines, listing.gaps), ...listing.tail];
  checkSize([...parts, ...listing.variables], machine, listing.hasRaw, problems);
  if (parts.length + listing.variables.length === 0 && listing.name === undefined && !problems.hasErrors) {
    problems.error({ file: sources[0]?.name ?? "", line: 1, column: 1 }, "There are no lines of BASIC here.");
  }

  const program = joinBytes(parts.map(({ bytes }) => bytes));
  const file = listing.array
    ? arrayFile(listing, listing.array, name, problems)
    : programFile({ program, variables }, name, options.autostart ?? chooseAutostart(listing, problems));

  const order = sources.map((source) => source.name);
  const sorted = withDialectsNamed(problems.all, sourceTexts).sort(
    (a, b) => order.indexOf(a.file) - order.indexOf(b.file) || a.line - b.line,
  );
  if (problems.hasErrors) return { problems: sorted, machine };
  const tape = writeTape(createTape(fileBlocks(file.header, file.data)), "tap").bytes;
  return { problems: sorted, machine, file, tape };
}
