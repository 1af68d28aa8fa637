import { VERDICTS } from "../../check/index.ts";
import { type Card, cardHtml } from "./card.ts";
import { assetTags, counted, PAGE_END, pageStart } from "./frame.ts";
import { type Html, html } from "./html.ts";

/** The front page holds this many cards. Its script adds the rest as they are wanted; without scripts there are more pages. */
export const CARDS_ON_A_PAGE = 96;

/** A card, with what the filters need. `wall.json` is an array of them, and the search finds indexes into it. */
export interface WallCard extends Card {
  readonly sources: readonly string[];
}

const pageName = (index: number): string => (index === 0 ? "index.html" : `page-${index + 1}.html`);

function choice(name: string, label: string, values: readonly (string | undefined)[], order: readonly string[]): Html {
  const options = order.map((value) => ({ value, count: values.filter((each) => each === value).length }));
  return html`<label>${label}<select name="${name}"><option value="">Any</option>${options.map(
    ({ value, count }) => count > 0 && html`<option value="${value}">${value} (${count})</option>`,
  )}</select></label>`;
}

/** The front page and those that follow it, by file name. `edition` changes whenever the cards or the index do. */
export function wallPages(title: string, cards: readonly WallCard[], edition: string): Map<string, string> {
  const machines = cards.map(({ machine }) => machine);
  const sourceCount = new Set(cards.flatMap(({ sources }) => sources)).size;
  const filters = html`<form class="filters" role="search" data-edition="${edition}" hidden>
<label class="words">Search<input type="search" name="q" placeholder="A name, or any word of a listing" autocomplete="off"></label>
${choice("machine", "Machine", machines, [...new Set(machines)].filter((name) => name !== undefined).sort())}
${choice(
  "verdict",
  "Verdict",
  cards.map(({ verdict }) => verdict),
  Object.keys(VERDICTS),
)}
<label class="source">Source tape<input name="source" list="sources" placeholder="Any" autocomplete="off"></label><datalist id="sources"></datalist>
</form>`;
  const banner = html`<h1>${title}</h1><p>${counted(cards.length, "title")} from ${counted(sourceCount, "source")}. Open one to play it and read its listing.</p>`;
  const pageCount = Math.max(1, Math.ceil(cards.length / CARDS_ON_A_PAGE));

  const page = (index: number): string => {
    const shown = cards.slice(index * CARDS_ON_A_PAGE, (index + 1) * CARDS_ON_A_PAGE);
    const pager = html`<nav class="pager" aria-label="Pages">
${index > 0 && html`<a class="button" rel="prev" href="${pageName(index - 1)}">Previous</a>`}
<span>Page ${index + 1} of ${pageCount}</span>
${index + 1 < pageCount && html`<a class="button" rel="next" href="${pageName(index + 1)}">Next</a>`}
</nav>`;
    return html`${pageStart(index === 0 ? title : `${title}, page ${index + 1}`, assetTags("", "wall"), banner)}<main>
${index === 0 && html`${filters}<p class="found" role="status"></p>`}
<div class="wall">
${shown.map((card) => cardHtml(card))}</div>
${pageCount > 1 && pager}
</main>
${PAGE_END}`.markup;
  };
  return new Map(Array.from({ length: pageCount }, (_, index) => [pageName(index), page(index)]));
}
