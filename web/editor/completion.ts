import { autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { type Keyword, keywords } from "../../src/index.ts";
import { dialectSource, isComment, tokensOf, variableNames } from "./language.ts";
import { USAGE } from "./usage.ts";

/** Most variables have one letter, and ENTER after one must not turn it into a keyword. */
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
  // A keyword that is spelt out needs nothing more, and ENTER after it should begin a new line.
  if (!explicit && matches.some(({ name }) => name.replace(" ", "") === typed)) return null;
  const options = matches.map((keyword) => ({
    label: keyword.name,
    detail: USAGE[keyword.name],
    apply: keyword.role === "constant" ? keyword.name : `${keyword.name} `,
  }));
  return { from: word.from, options: options.sort((a, b) => a.label.localeCompare(b.label)), filter: false };
}

export const completion: Extension = autocompletion({ override: [completeKeyword], icons: false });
