import type { EditorState, Extension, Line, Range } from "@codemirror/state";
import { Decoration, type DecorationSet, type EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { ESCAPE, isComment, tokensOf } from "./language.ts";

type Style = "keyword" | "number" | "string" | "comment" | "line-number" | "escape";

function mark(style: Style, from: number, to: number): Range<Decoration> {
  return Decoration.mark({ class: `basic-${style}` }).range(from, to);
}

function marksIn(state: EditorState, line: Line): Range<Decoration>[] {
  if (isComment(line)) return [mark("comment", line.from, line.to)];
  const numberEnd = /^\s*\d+/.exec(line.text)?.[0].length ?? 0;
  const runs: { style: Style; from: number; to: number }[] = [];
  for (const { kind, from, to } of tokensOf(state, line)) {
    if (kind === "name" || kind === "symbol") continue;
    const style = to <= numberEnd ? "line-number" : kind;
    const last = runs.at(-1);
    if (last?.style === style && last.to === from) last.to = to;
    else runs.push({ style, from, to });
  }
  for (const { 0: found, index } of line.text.matchAll(ESCAPE)) {
    runs.push({ style: "escape", from: index, to: index + found.length });
  }
  return runs.map(({ style, from, to }) => mark(style, line.from + from, line.from + to));
}

function marksOnShow({ state, viewport }: EditorView): DecorationSet {
  const marks: Range<Decoration>[] = [];
  for (let at = viewport.from; at <= viewport.to; at = state.doc.lineAt(at).to + 1) {
    marks.push(...marksIn(state, state.doc.lineAt(at)));
  }
  return Decoration.set(marks, true);
}

/** Colours each word as the builder will read it, so that a variable named `ln` does not look like a keyword. */
export const highlighting: Extension = ViewPlugin.define(
  (view) => ({
    marks: marksOnShow(view),
    update(update: ViewUpdate): void {
      if (update.docChanged || update.viewportChanged) this.marks = marksOnShow(update.view);
    },
  }),
  { decorations: (plugin) => plugin.marks },
);
