import MiniSearch, { type Options } from "minisearch";

// The index is kept in one part for each first character of a word. A visitor fetches only the parts that their words
// are in, and the build holds only one part at a time.

/** A title's number in the wall, and its words as `wordsIn` gives them. */
export interface Searchable {
  readonly id: number;
  readonly name: string;
  readonly description: string;
  readonly listing: string;
}

const OTHER_PART = "other";
export const INDEX_PARTS: readonly string[] = [..."0123456789abcdefghijklmnopqrstuvwxyz", OTHER_PART];

const OPTIONS: Options<Searchable> = {
  fields: ["name", "description", "listing"],
  tokenize: (words) => words.split(" "),
  processTerm: (word) => word,
  searchOptions: { prefix: true, boost: { name: 20, description: 5 } },
};

/** The different words of a text, in lower case and without accents, each with a space before it. */
export function wordsIn(text: string): string {
  const words = text
    .toLowerCase()
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .match(/[\p{L}\p{Nd}]+/gu);
  return ["", ...new Set(words)].join(" ");
}

/** Text, names, keywords, and the addresses after PEEK, POKE and USR. */
const SEARCHED = /"[^"]*"|REM .*|(?:PEEK|POKE|USR) \d+|[A-Za-z][A-Za-z\d]*/g;
const LONG_NUMBER = /\b\d{6,}\b/g;

/** The words of a listing. Its other numbers would be most of the index, and nobody looks for them. */
export function wordsInListing(lines: readonly string[]): string {
  return wordsIn([...new Set(lines.flatMap((line) => line.match(SEARCHED) ?? []))].join(" ").replace(LONG_NUMBER, ""));
}

/** One part of the index, as JSON. */
export function indexPart(titles: readonly Searchable[], part: string): string {
  const pattern = new RegExp(` ${part === OTHER_PART ? "[^a-z0-9]" : part}[^ ]*`, "g");
  const only = (words: string): string => words.match(pattern)?.join("").slice(1) ?? "";
  const index = new MiniSearch(OPTIONS);
  for (const { id, name, description, listing } of titles) {
    const title = { id, name: only(name), description: only(description), listing: only(listing) };
    if (title.name || title.description || title.listing) index.add(title);
  }
  return JSON.stringify(index);
}

/** Finds the titles in which each word of a query begins some word, best first. Undefined if it has no words. */
export function searcher(
  fetchPart: (part: string) => Promise<string>,
): (query: string) => Promise<number[] | undefined> {
  const parts = new Map<string, MiniSearch<Searchable>>();
  const scoresFor = async (word: string): Promise<Map<number, number>> => {
    const part = INDEX_PARTS.includes(word[0]!) ? word[0]! : OTHER_PART;
    if (!parts.has(part)) parts.set(part, MiniSearch.loadJSON(await fetchPart(part), OPTIONS));
    return new Map(
      parts
        .get(part)!
        .search(word)
        .map(({ id, score }) => [id, score]),
    );
  };
  return async (query) => {
    const scores = await Promise.all(wordsIn(query).split(" ").slice(1).map(scoresFor));
    const total = (id: number): number => scores.reduce((sum, each) => sum + each.get(id)!, 0);
    return (
      scores[0] &&
      [...scores[0].keys()].filter((id) => scores.every((each) => each.has(id))).sort((a, b) => total(b) - total(a))
    );
  };
}
