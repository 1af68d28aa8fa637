import { acceptCompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { lintKeymap } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Compartment, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, placeholder } from "@codemirror/view";
import type { Dialect } from "../../src/index.ts";
import { completion } from "./completion.ts";
import { debugMarks } from "./debug-marks.ts";
import { highlighting } from "./highlight.ts";
import { dialectSource, variableNames } from "./language.ts";
import { standing } from "./standing.ts";

interface ViewOptions {
  readonly text: string;
  readonly extensions: Extension;
  dialect(): Dialect;
  run(): void;
}

const undoHistory = new Compartment();

/** Leaves nothing to undo. */
export function forgetHistory(view: EditorView): void {
  for (const extension of [[], history()]) view.dispatch({ effects: undoHistory.reconfigure(extension) });
}

export function createView({ text, extensions, dialect, run }: ViewOptions): EditorView {
  const runKey = {
    key: "Mod-Enter",
    run(): boolean {
      run();
      return true;
    },
  };
  return new EditorView({
    doc: text,
    extensions: [
      dialectSource.of(dialect),
      variableNames,
      highlighting,
      completion,
      debugMarks,
      undoHistory.of(history()),
      standing,
      highlightSpecialChars(),
      placeholder('10 PRINT "Hello"'),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "BASIC program", tabindex: "0" }),
      // Tab takes a completion if one is offered, and otherwise leaves the editor.
      keymap.of([
        runKey,
        { key: "Tab", run: acceptCompletion },
        ...defaultKeymap,
        ...historyKeymap,
        ...searchKeymap,
        ...lintKeymap,
      ]),
      extensions,
    ],
  });
}
