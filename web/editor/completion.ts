import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
  moveCompletionSelection,
  selectedCompletion,
} from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { type EditorView, keymap } from "@codemirror/view";
import { type Keyword, keywords } from "../../src/index.ts";
import { dialectSource, isComment, tokensOf, variableNames } from "./language.ts";
import { USAGE } from "./usage.ts";

/** Most variables have one letter, and a list of keywords after each would be a nuisance. */
const SHORTEST_PREFIX = 2;

/** The commands that can also stand inside a statement. */
const ITEMS = ["INK", "PAPER", "FLASH", "BRIGHT", "INVERSE", "OVER", "DATA"];

function fits({ role, name }: Keyword, isStatementStart: boolean): boolean {
  return role === "command" ? isStatementStart || ITEMS.includes(name) : !isStatementStart;
}

function completeKeyword(context: CompletionContext): CompletionResult | null {
  const { state, pos, explicit } = context;
  const line = state.doc.lineAt(pos);
  const word = context.matchBefore(/\b(?:go|def) [a-z]*|[a-z]*\$?/i);
  if (!word || isComment(line)) return null;
  const isVariable = state.field(variableNames).has(word.text.toLowerCase());
  if (!explicit && (word.text.length < SHORTEST_PREFIX || isVariable)) return null;
  const last = tokensOf(state, line).findLast(({ from }) => from < pos - line.from);
  const before = line.text.slice(0, word.from - line.from);
  if (last?.kind === "comment" || before.split('"').length % 2 === 0 || /\blet\s*$/i.test(before)) return null;

  const typed = word.text.toUpperCase().replace(" ", "");
  const isStatementStart = /(^[\s\d]*|:\s*|then\s*)$/i.test(before);
  const matches = keywords(state.facet(dialectSource)()).filter(
    (keyword) =>
      /^[A-Z]/.test(keyword.name) && keyword.name.replace(" ", "").startsWith(typed) && fits(keyword, isStatementStart),
  );
  // A keyword that is spelt out needs nothing more.
  if (!explicit && matches.some(({ name }) => name.replace(" ", "") === typed)) return null;
  const options = matches.map((keyword) => ({
    label: keyword.name,
    detail: USAGE[keyword.name],
    apply: keyword.role === "constant" ? keyword.name : `${keyword.name} `,
  }));
  return { from: word.from, options: options.sort((a, b) => a.label.localeCompare(b.label)), filter: false };
}

function acceptFirst(view: EditorView): boolean {
  return !selectedCompletion(view.state) && moveCompletionSelection(true)(view) && acceptCompletion(view);
}

/** The word may be a new variable's name, so Enter takes a keyword only if the arrows have chosen it. Tab takes the first. */
export const completion: Extension = [
  autocompletion({ override: [completeKeyword], icons: false, selectOnOpen: false }),
  keymap.of([{ key: "Tab", run: acceptFirst }]),
];
