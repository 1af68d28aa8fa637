import { type Diagnostic, linter } from "@codemirror/lint";
import type { Extension, Text } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import type { Build, Problem } from "../../src/index.ts";
import { el } from "../ui/index.ts";

const CHECK_DELAY_MS = 300;
const MOST_LISTED = 3;

function positionOf(doc: Text, { line, column }: Problem): number {
  const row = doc.line(Math.min(line, doc.lines));
  return Math.min(row.from + column - 1, row.to);
}

function diagnosticOf(doc: Text, problem: Problem): Diagnostic {
  const from = positionOf(doc, problem);
  const word = /^(\w+|\S)?/u.exec(doc.sliceString(from, doc.lineAt(from).to))![0];
  return { from, to: from + word.length, severity: problem.severity, message: problem.message };
}

/** Has the ROM check the text as it is typed, and says under the editor what it found. */
export class Checker {
  readonly element: HTMLElement = el("div", { class: "basic-problems", role: "status" });
  readonly extension: Extension;

  constructor(build: (text: string) => Promise<Build>) {
    const check = async (view: EditorView): Promise<Diagnostic[]> => {
      const { doc } = view.state;
      try {
        const built = doc.toString().trim() === "" ? undefined : await build(doc.toString());
        this.show(view, built);
        return built?.problems.map((problem) => diagnosticOf(doc, problem)) ?? [];
      } catch (error) {
        this.element.replaceChildren(el("p", { class: "error" }, (error as Error).message));
        return [];
      }
    };
    this.extension = linter(check, { delay: CHECK_DELAY_MS });
  }

  goTo(view: EditorView, problem: Problem): void {
    view.dispatch({ selection: { anchor: positionOf(view.state.doc, problem) }, scrollIntoView: true });
    view.focus();
  }

  private show(view: EditorView, build: Build | undefined): void {
    const problems = build?.problems.toSorted((a, b) => a.severity.localeCompare(b.severity)) ?? [];
    const rows: HTMLElement[] = problems
      .slice(0, MOST_LISTED)
      .map((problem) =>
        el(
          "button",
          { type: "button", class: problem.severity, onclick: () => this.goTo(view, problem) },
          problem.message,
        ),
      );
    const more = problems.length - rows.length;
    if (more > 0) rows.push(el("p", { class: "muted" }, `And ${more} more.`));
    const verdict = build?.file && `The ROM accepts it: ${build.file.data.length.toLocaleString("en")} bytes.`;
    if (rows.length === 0)
      rows.push(el("p", { class: "muted" }, verdict || "Number each line, and spell the keywords out."));
    // A screen reader would read the same words again at every pause in typing.
    if (rows.map((row) => row.textContent).join("") !== this.element.textContent || problems.length > 0) {
      this.element.replaceChildren(...rows);
    }
  }
}
