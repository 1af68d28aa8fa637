import { VERDICTS, type Verdict } from "../../check/index.ts";
import { type Content, type Html, html } from "./html.ts";

/** One picture of the wall. Addresses are relative to the page that shows it. */
export interface Card {
  readonly name: string;
  readonly verdict: Verdict;
  /** The model's name. */
  readonly machine?: string;
  /** Author and year, or else where it came from. */
  readonly byline: string;
  readonly reason?: string;
  /** "repaired", "salvaged" or "reconstruction". */
  readonly labels?: readonly string[];
  readonly page?: string;
  readonly screenshot?: string;
}

export function badges({ verdict, labels = [] }: Pick<Card, "verdict" | "labels">): Html {
  return html`<b class="badge ${verdict}" title="${VERDICTS[verdict].meaning}">${verdict}</b>${labels.map((label) => html` <b class="badge label">${label}</b>`)}`;
}

export function cardHtml(card: Card, more?: Content): Html {
  const { name, verdict, machine, byline, reason, page, screenshot } = card;
  const picture = screenshot
    ? html`<img loading="lazy" width="320" height="240" alt="The screen of ${name}" src="${screenshot}">`
    : html`<div class="no-picture">No picture</div>`;
  return html`<article class="card" data-verdict="${verdict}">${picture}<div>
<h2>${page ? html`<a href="${page}">${name}</a>` : name}</h2>
<p class="byline">${byline}</p>${reason && html`<p class="reason">${reason}</p>`}${more}
<p class="facts">${badges(card)} <span>${machine}</span></p>
</div></article>
`;
}
