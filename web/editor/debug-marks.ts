import { type EditorState, type Extension, type Range, RangeSet, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, GutterMarker, gutter, keymap } from "@codemirror/view";
import { el } from "../ui/index.ts";
import { tokensOf } from "./language.ts";
import { editorMarks, type Marks } from "./marks.ts";
import { type NumberedLine, numberedLines } from "./numbered-lines.ts";

interface Shown {
  readonly lines: readonly NumberedLine[];
  readonly decorations: DecorationSet;
  readonly dots: RangeSet<GutterMarker>;
}

class BreakpointDot extends GutterMarker {
  override toDOM(): HTMLElement {
    return el("span", { class: "basic-breakpoint" });
  }
}

const DOT = new BreakpointDot();
const marksChanged = StateEffect.define<Marks>();

/** Where a statement is in a line's text; the whole line, if it has no such statement on its first row. */
function statementSpan(state: EditorState, line: NumberedLine, statement: number): [number, number] {
  const row = state.doc.lineAt(line.from);
  const numberEnd = /^\s*\d+/.exec(row.text)![0].length;
  let count = 1;
  const own = tokensOf(state, row).filter(({ kind, from, to }) => {
    const word = row.text.slice(from, to).toUpperCase();
    const isColon = kind === "symbol" && word === ":";
    const isOwn = count === statement && !isColon && from >= numberEnd;
    if (isColon || (kind === "keyword" && word === "THEN")) count++;
    return isOwn;
  });
  return own.length > 0 ? [row.from + own[0]!.from, row.from + own.at(-1)!.to] : [line.from, line.to];
}

function show(state: EditorState, lines: readonly NumberedLine[]): Shown {
  const { breakpoints, running, heat } = editorMarks.current;
  const decorations: Range<Decoration>[] = [];
  for (const line of lines) {
    const warmth = heat?.get(line.number);
    if (warmth) {
      decorations.push(
        Decoration.line({ class: "basic-heat", attributes: { style: `--heat: ${warmth}` } }).range(line.from),
      );
    }
    if (running?.line === line.number) {
      decorations.push(
        Decoration.mark({ class: "basic-running" }).range(...statementSpan(state, line, running.statement)),
      );
    }
  }
  const dots = lines.filter(({ number }) => breakpoints?.has(number)).map(({ from }) => DOT.range(from));
  return { lines, decorations: Decoration.set(decorations, true), dots: RangeSet.of(dots) };
}

const shown = StateField.define<Shown>({
  create: (state) => show(state, numberedLines(state.doc.toString())),
  update(value, { docChanged, effects, state }) {
    if (docChanged) return show(state, numberedLines(state.doc.toString()));
    return effects.some((effect) => effect.is(marksChanged)) ? show(state, value.lines) : value;
  },
  provide: (field) => EditorView.decorations.from(field, (value) => value.decorations),
});

function toggleAt({ state }: EditorView, position: number): boolean {
  const line = state.field(shown).lines.find(({ from, to }) => from <= position && position <= to);
  if (line) editorMarks.onToggleBreakpoint?.(line.number);
  return true;
}

/** Draws the debugger's breakpoints, running statement and heat map. */
export const debugMarks: Extension = [
  shown,
  gutter({
    class: "basic-breakpoints",
    markers: (view) => view.state.field(shown).dots,
    domEventHandlers: { mousedown: (view, line) => toggleAt(view, line.from) },
  }),
  keymap.of([{ key: "F9", run: (view) => toggleAt(view, view.state.selection.main.head) }]),
];

export function followDebugger(view: EditorView, isPaused: () => boolean): void {
  editorMarks.onChange = (): void => {
    const line = view.state.field(shown).lines.find(({ number }) => number === editorMarks.current.running?.line);
    // Chasing a program that is running would make the text impossible to read.
    const scroll = line && isPaused() && !view.hasFocus ? [EditorView.scrollIntoView(line.from, { y: "nearest" })] : [];
    view.dispatch({ effects: [marksChanged.of(editorMarks.current), ...scroll] });
  };
}
