import { VERDICTS, type Verdict } from "../../check/index.ts";
import { badges, type Card, cardHtml } from "./card.ts";
import { PAGE_END, pageStart } from "./frame.ts";
import { Html, html } from "./html.ts";

// The report of `tape check` is one file that needs nothing else, and is written as the verdicts come. Its filters
// need no script. The counts are known last, so they are written last and the style sheet moves them up.

const VERDICT_NAMES = Object.keys(VERDICTS) as Verdict[];

export function reportStart(styles: string): string {
  const filters = VERDICT_NAMES.map(
    (name) => `main:has(#${name}:not(:checked)) [data-verdict="${name}"] { display: none }`,
  );
  const head = html`<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>${new Html([styles, ...filters].join("\n"))}</style>`;
  return html`${pageStart("Tape check", head, html`<h1>Tape check</h1>`)}<main class="check">\n<div class="wall">\n`
    .markup;
}

export function reportCard(card: Card, notes: readonly string[]): string {
  return cardHtml(
    card,
    notes.map((note) => html`<p class="note">${note}</p>`),
  ).markup;
}

export function reportEnd(tally: Readonly<Record<Verdict, number>>): string {
  const filters = VERDICT_NAMES.filter((verdict) => tally[verdict] > 0).map(
    (verdict) =>
      html`<label><input type="checkbox" id="${verdict}" checked> ${tally[verdict]} ${badges({ verdict })} <small>${VERDICTS[verdict].meaning}</small></label>\n`,
  );
  return html`</div>\n<fieldset><legend>Verdicts to show</legend>\n${filters}</fieldset>\n</main>\n${PAGE_END}`.markup;
}
