import { type EditorState, Facet, type Line, StateField } from "@codemirror/state";
import { assignedNames, type Dialect, type Token, tokenise } from "../../src/index.ts";

/** Gives the dialect of the machine, which can change at any time. */
export const dialectSource: Facet<() => Dialect, () => Dialect> = Facet.define({
  combine: ([source]) => source ?? ((): Dialect => "48"),
});

/** The variables that the text assigns. */
export const variableNames: StateField<ReadonlySet<string>> = StateField.define<ReadonlySet<string>>({
  create: ({ doc }) => assignedNames(doc.iterLines()),
  update: (names, { docChanged, newDoc }) => (docChanged ? assignedNames(newDoc.iterLines()) : names),
});

export const ESCAPE = /\\(?:\{[^{}]*\}|#\d{3}|[ '.:]{2}|[a-uA-U*\\@`]|$)|␣/g;
/** Past this, a line is data and not worth the time that reading it takes. */
const LONGEST_READ = 5000;

export function isComment({ text }: Line): boolean {
  return /^\s*#/.test(text);
}

/** How a line of the editor is read, with spans counted from its start. Escapes are passed over. */
export function tokensOf(state: EditorState, { text, number }: Line): Token[] {
  const above = number > 1 ? state.doc.line(number - 1).text.trimEnd() : "";
  const continuesStatement = above.endsWith("\\") && !/(:|then)\s*\\$/i.test(above);
  const masked = text
    .slice(0, LONGEST_READ)
    .replace(/^\s*@\w+:/, (label) => " ".repeat(label.length))
    .replace(ESCAPE, (found) => " ".repeat(found.length));
  const dialect = state.facet(dialectSource)();
  return tokenise(masked, {
    dialect,
    names: state.field(variableNames),
    start: continuesStatement ? "expression" : "command",
  });
}
