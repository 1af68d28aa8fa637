import { MODELS } from "../../ula/index.ts";
import type { CopyContent } from "../copy.ts";
import type { ShownListing } from "../listing.ts";
import { type Found, pathsOf, type Title } from "../titles.ts";
import { badges } from "./card.ts";
import { diffHtml } from "./diff.ts";
import { assetTags, PAGE_END, pageStart } from "./frame.ts";
import { graphicsStyles } from "./graphics.ts";
import { type Content, Html, html } from "./html.ts";

/** From a title's page to the front page. */
const ROOT = "../../";
/** Further versions are only linked. */
const MOST_DIFFS = 4;

const ownFile = (path: string | null): string | undefined => path?.replace(/.*\//, "");
const linesOf = ({ listings }: CopyContent): string[] => listings.flatMap(({ lines }) => lines);

function section(heading: string, content: Content): Html {
  return html`<section><h2>${heading}</h2>\n${content}</section>\n`;
}

function fact(name: string, ...values: readonly Content[]): Content {
  const given = values.filter(Boolean);
  return given.length > 0 && html`<dt>${name}</dt>${given.map((value) => html`<dd>${value}</dd>`)}\n`;
}

function screen(title: Title): Html {
  const { machine } = title.shown.copy;
  const [tape, screenshot] = [pathsOf(title).tape, pathsOf(title).screenshot].map(ownFile);
  const picture = screenshot
    ? html`<img width="320" height="240" alt="The screen of ${title.name}" src="${screenshot}">`
    : html`<div class="no-picture">No picture</div>`;
  const play = html`<button class="play" type="button" hidden data-player="${ROOT}player/embed.js" data-tape="${tape}" data-machine="${machine}"><span>Play</span></button>`;
  return html`<div class="screen">${picture}${tape && machine && play}</div>`;
}

function about(title: Title): Html {
  const { copy } = title.shown;
  const { tape, listing } = pathsOf(title);
  const byline = [title.author, title.year].filter(Boolean).join(", ");
  const inPlayer = `${ROOT}player/index.html?${new URLSearchParams({ tape: `../${tape}`, machine: copy.machine ?? "" })}`;
  return html`<div class="about">
<div><h1>${title.name}</h1>${byline && html`<p class="quiet">${byline}</p>`}</div>
${title.description && html`<p class="description">${title.description}</p>`}
<p>${badges(copy)} ${copy.reason}</p>
<p class="actions">${tape && html`<a class="button primary" download href="${ownFile(tape)}">Download ${copy.extension?.toUpperCase()}</a>`}
${listing && html`<a class="button" download="${title.address}.txt" href="${ownFile(listing)}">Listing as text</a>`}
${tape && copy.machine && html`<a class="button" href="${inPlayer}">Open in the full emulator</a>`}</p>
<dl>
${copy.machine && fact("Machine", [MODELS[copy.machine].name, copy.machineReason && html`<span class="quiet">, because ${copy.machineReason}</span>`])}
${fact("Uses", copy.uses.join(", "))}
${fact("Publisher", title.places.map((place) => place.copy.tapeWords.publisher).find(Boolean))}
${fact("Notes", ...copy.notes)}
${fact("From", ...title.places.map((place) => origin(place, title)))}
</dl>
</div>`;
}

function origin({ source, copy, isAlone }: Found, { name }: Title): Html {
  const { title, comments, texts } = copy.tapeWords;
  const called = copy.program && copy.program !== name && ` as "${copy.program}"`;
  const told = [...(isAlone ? [] : [title, ...comments]), ...texts].filter(Boolean);
  return html`<a href="${ROOT}index.html?${String(new URLSearchParams({ source }))}">${source}</a>${!isAlone && copy.number && `, file ${copy.number}`}${called}${told.map((text) => html`\n<span class="quiet">${text}</span>`)}`;
}

function fileTable({ shown: { copy } }: Title): Content {
  const rows = copy.files.map(
    ({ name, description, length, health }) =>
      html`<tr><td>${name}</td><td>${description}</td><td>${length.toLocaleString("en")}</td><td>${health}</td></tr>\n`,
  );
  const head = ["Name", "What it is", "Bytes", "Health"].map((heading) => html`<th scope="col">${heading}</th>`);
  return rows.length > 0 && section("Files", html`<table><tr>${head}</tr>\n${rows}</table>`);
}

function versions<Place extends Found>(
  title: Title<Place>,
  own: CopyContent,
  contentOf: (place: Place) => CopyContent,
): Content {
  const items = title.versions.map(({ title: other, shared }, index) => {
    const diff = (): Html =>
      html`<details><summary>What differs: − is here, + is in ${other.name}</summary>${diffHtml(linesOf(own), linesOf(contentOf(other.shown)))}</details>`;
    return html`<p><a href="${ROOT}${pathsOf(other).page}">${other.name}</a> <span class="quiet">from ${other.shown.source} has ${Math.floor(shared * 100)}% of its lines in common with this.</span></p>${index < MOST_DIFFS && diff()}\n`;
  });
  return items.length > 0 && section("Other versions", items);
}

function listingSection({ name, markup }: ShownListing, _index: number, all: readonly ShownListing[]): Html {
  return section(all.length > 1 && name ? `Listing of ${name}` : "Listing", html`<pre>${new Html(markup)}</pre>`);
}

export function titlePage<Place extends Found>(
  title: Title<Place>,
  siteTitle: string,
  content: CopyContent,
  contentOf: (place: Place) => CopyContent,
): string {
  const graphics = graphicsStyles(content.listings.map(({ markup }) => markup).join(""), content.udgs);
  const head = html`${assetTags(ROOT, "title")}${graphics && html`\n<style>${new Html(graphics)}</style>`}`;
  return html`${pageStart(`${title.name}: ${siteTitle}`, head, html`<a href="${ROOT}index.html">← ${siteTitle}</a>`)}<main class="title">
<div class="overview">${screen(title)}\n${about(title)}</div>
${fileTable(title)}${versions(title, content, contentOf)}${content.listings.map(listingSection)}</main>
${PAGE_END}`.markup;
}
