import type { CopyContent } from "./copy.ts";
import { titlePage } from "./pages/title.ts";
import { wallPages } from "./pages/wall.ts";
import { INDEX_PARTS, indexPart, type Searchable, wordsIn } from "./search.ts";
import { cardOf, type Found, pathsOf, sourcesOf, type Title } from "./titles.ts";

const CATALOGUE_VERSION = 1;

export interface Site<Place extends Found> {
  readonly name: string;
  readonly titles: readonly Title<Place>[];
  /** Changes whenever anything in the site does. */
  readonly edition: string;
  contentOf(place: Place): CopyContent;
}

function listingText({ listings }: CopyContent): string {
  return listings
    .map(({ name, lines }) => `${listings.length > 1 ? `# ${name}\n` : ""}${lines.join("\n")}\n`)
    .join("\n");
}

function catalogueEntry(title: Title): object {
  const { program, machine, verdict, reason, uses, labels, notes, files } = title.shown.copy;
  const { address: id, name, author = null, year = null, description = null } = title;
  return {
    ...{ id, name, program, author, year, description, sources: sourcesOf(title), machine, verdict, reason },
    ...pathsOf(title),
    ...{ uses, labels, notes, files, versions: title.versions.map((version) => version.title.address) },
  };
}

function searchable({ name, author, year, description, places, shown }: Title, id: number): Searchable {
  const names = places.flatMap(({ copy, source }) => [copy.program, source.replace(/.*\/|\.\w+$/g, "")]);
  const told = places.flatMap(({ copy: { tapeWords } }) => [
    tapeWords.title,
    tapeWords.publisher,
    ...tapeWords.comments,
    ...tapeWords.texts,
  ]);
  return {
    id,
    name: wordsIn([name, ...names].join(" ")),
    description: wordsIn([author, year, description, ...told, ...shown.copy.files.map((file) => file.name)].join(" ")),
    listing: shown.copy.words,
  };
}

/** The files of a site, but for its player and assets, one at a time. A file comes after those that it links to. */
export function* siteFiles<Place extends Found>(
  site: Site<Place>,
): Generator<[path: string, data: string | Uint8Array]> {
  const { name, titles, edition, contentOf } = site;
  for (const title of titles) {
    const content = contentOf(title.shown);
    const { page, tape, screenshot, listing } = pathsOf(title);
    if (tape) yield [tape, content.download!];
    if (screenshot) yield [screenshot, content.screenshot!];
    if (listing) yield [listing, listingText(content)];
    yield [page, titlePage(title, name, content, contentOf)];
  }
  const searchables = titles.map(searchable);
  for (const part of INDEX_PARTS) yield [`search/${part}.json`, indexPart(searchables, part)];
  const cards = titles.map(cardOf);
  yield ["search/wall.json", JSON.stringify(cards)];
  yield [
    "catalogue.json",
    `${JSON.stringify({ version: CATALOGUE_VERSION, title: name, titles: titles.map(catalogueEntry) }, null, 1)}\n`,
  ];
  yield* [...wallPages(name, cards, edition)].reverse();
}
