import { diffArrays } from "diff";
import { counted } from "./frame.ts";
import { type Html, html } from "./html.ts";

const CONTEXT = 2;
/** The time that a diff takes grows with the square of this. */
const MOST_CHANGES = 400;

/** The lines that differ between two listings, with a few of those around them. */
export function diffHtml(these: readonly string[], those: readonly string[]): Html {
  const changes = diffArrays([...these], [...those], { maxEditLength: MOST_CHANGES });
  if (!changes) return html`<pre><span>More than ${MOST_CHANGES} lines differ, or have other numbers.</span></pre>`;
  if (!changes.some(({ added, removed }) => added || removed)) {
    return html`<pre><span>The lines are the same. The difference is in saved variables, colour codes or other files.</span></pre>`;
  }
  const same = (line: string): Html => html`<span class="quiet">  ${line}\n</span>`;
  const rows = changes.map(({ added, removed, value }, index) => {
    if (added) return value.map((line) => html`<ins>+ ${line}\n</ins>`);
    if (removed) return value.map((line) => html`<del>- ${line}\n</del>`);
    const after = index === 0 ? 0 : CONTEXT;
    const before = index === changes.length - 1 ? 0 : CONTEXT;
    const skipped = value.length - after - before;
    if (skipped < 2) return value.map(same);
    return [
      ...value.slice(0, after),
      `   … ${counted(skipped, "line")} the same`,
      ...value.slice(value.length - before),
    ].map(same);
  });
  return html`<pre>${rows}</pre>`;
}
