import { JszxError } from "../errors.ts";
import { checkInput } from "../machine/index.ts";
import { MODEL_IDS, type ModelId } from "../ula/index.ts";

/** What a club says of a title, in the text file beside its tape. */
export interface Notes {
  readonly title?: string;
  readonly author?: string;
  readonly year?: string;
  readonly description?: string;
  readonly machine?: ModelId;
  /** Typed before the screenshot is taken. */
  readonly keys?: string;
  readonly hide?: boolean;
}

export interface Section {
  /** What was between the brackets. Empty for the fields at the top, which are for every title. */
  readonly heading: string;
  readonly line: number;
  readonly notes: Notes;
  /** The line of each field. */
  readonly lines: Partial<Record<keyof Notes, number>>;
}

export interface Mistake {
  readonly line: number;
  readonly message: string;
}

/** The ways in which a section may name a title. */
export interface Subject {
  readonly program: string | null;
  /** The file's number on its tape, from 1. */
  readonly number: number | undefined;
  /** The tape's path in a ZIP. */
  readonly entry: string | undefined;
}

type Draft = { -readonly [Field in keyof Notes]: Notes[Field] };

const FIELDS: readonly (keyof Notes)[] = ["title", "author", "year", "description", "machine", "keys", "hide"];
const FIELD_LINE = /^\s*(\p{L}+)\s*[:=]\s*(.*)$/u;

function setKeys(notes: Draft, value: string): string | undefined {
  // Only quotes can keep a space at either end, and many programs start with SPACE.
  const text = value.replace(/^"( .*|.* )"$/, "$1").replaceAll("\\n", "\n");
  try {
    checkInput({ kind: "type", text });
  } catch (error) {
    if (error instanceof JszxError) return `the keys cannot be typed. ${error.message.replace(/\.$/, "")}`;
    throw error;
  }
  notes.keys = text;
  return undefined;
}

/** Sets a field, or says what is wrong with its value. */
function setField(notes: Draft, field: keyof Notes, value: string): string | undefined {
  if (field === "machine") {
    const wanted = value.toLowerCase().replace(/\s|k$/g, "").replace("+", "plus");
    const machine = MODEL_IDS.find((id) => id === wanted);
    if (!machine) return `there is no machine "${value}". The choices are ${MODEL_IDS.join(", ")}`;
    notes.machine = machine;
  } else if (field === "hide") {
    // Publishing what was meant to be hidden is the worse mistake.
    notes.hide = !/^(no|false)$/i.test(value);
    if (!/^(yes|no|true|false)$/i.test(value)) return `hide takes yes or no, not "${value}". It is taken as yes`;
  } else if (value !== "") {
    if (field === "keys") return setKeys(notes, value);
    notes[field] = value;
  }
  return undefined;
}

/** Reads a file of notes. A line with a mistake is passed over, and the rest still count. */
export async function parseNotes(bytes: Uint8Array): Promise<{ sections: Section[]; mistakes: Mistake[] }> {
  const text = (await import("../text.ts")).decodeText(bytes);
  let notes: Draft = {};
  let lines: Section["lines"] = {};
  const sections: Section[] = [{ heading: "", line: 1, notes, lines }];
  const mistakes: Mistake[] = [];
  /** How far the description's own line was indented, while deeper lines may still add to it. */
  let descriptionIndent: number | undefined;
  let joint = " ";

  for (const [index, row] of text.split(/\r\n|[\r\n]/).entries()) {
    const line = index + 1;
    const complain = (message: string | undefined): unknown =>
      message && mistakes.push({ line, message: `${message}.` });
    const content = row.trim();
    const indent = row.search(/\S/);
    if (content === "") joint = "\n\n";
    else if (descriptionIndent !== undefined && indent > descriptionIndent) {
      notes.description = notes.description ? notes.description + joint + content : content;
      joint = " ";
    } else if (!content.startsWith("#")) {
      descriptionIndent = undefined;
      // The fields under a heading that is mistyped must not go to the title before it.
      const heading = (/^\[(.+)\]$/.exec(content) ?? /^\[([^\]]+)/.exec(content))?.[1]?.trim();
      const [, name, value = ""] = FIELD_LINE.exec(content) ?? [];
      const field = FIELDS.find((each) => each === name?.toLowerCase());
      if (heading) {
        if (!content.endsWith("]")) complain(`a heading ends with "]". This is taken as [${heading}]`);
        [notes, lines] = [{}, {}];
        sections.push({ heading, line, notes, lines });
      } else if (!name) complain('this is neither "field: value" nor "[NAME]". To go on with a description, indent it');
      else if (!field) complain(`there is no field "${name}". The fields are ${FIELDS.join(", ")}`);
      else if (field in notes) complain(`${field} is given twice. The first one counts`);
      else {
        complain(setField(notes, field, value));
        lines[field] = line;
        if (field === "description") [descriptionIndent, joint] = [indent, " "];
      }
    }
  }
  return { sections, mistakes };
}

/** How closely a section names a title: 0 not at all, 1 with all the others, 2 by its tape, 3 by itself. */
export function closeness({ heading }: Section, { program, number, entry }: Subject): number {
  const fold = (text: string): string => text.normalize("NFKC").trim().toLowerCase();
  const tapes = entry === undefined ? [] : [entry, entry.replace(/.*\//, "")].map(fold);
  const names = [...(program ? [fold(program)] : []), ...(number ? [`file ${number}`] : [])];
  const wanted = fold(heading);
  if (names.some((name) => wanted === name || tapes.some((tape) => wanted === `${tape}/${name}`))) return 3;
  return tapes.includes(wanted) ? 2 : Number(heading === "");
}

/** The notes on one title. A title that is given for several programs names none of them. */
export function notesOn(sections: readonly Section[], subject: Subject, isAlone: boolean): Notes {
  const at = (level: number): Notes[] =>
    sections.filter((section) => closeness(section, subject) === level).map(({ notes }) => notes);
  const [all, tape, own] = [1, 2, 3].map((level): Notes => Object.assign({}, ...at(level)));
  const wider = isAlone ? (tape!.title ?? (subject.entry === undefined ? all!.title : undefined)) : undefined;
  return { ...all, ...tape, ...own, title: own!.title ?? wider };
}
