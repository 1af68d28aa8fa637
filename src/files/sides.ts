/** "Side A", "tape 2", "cara B": the words that number the sides of a title, in the languages of its archives. */
const MARKER = /(?<![a-z])(?:side|tape|cassette|part|cara|lado|lato|face|seite|strona)[ _.-]*(?:[a-h]|\d+)(?![a-z\d])/g;
const SPELT: readonly string[] = ["one", "two", "three", "four"];
const SPELT_NUMBER = new RegExp(`(?<=(?:side|tape|cassette|part)[ _.-]*)(?:${SPELT.join("|")})(?![a-z])`, "g");
/** "GameA", "game_2": a letter or a digit that ends the name. */
const BARE_MARKER = /(?:[a-d]|(?<!\d)[1-4])(?=[)\]]?$)/g;
/** With no word to say so, a longer run of names is a collection and not one title. */
const NEXT_AFTER_BARE: Readonly<Record<string, string>> = { a: "e", "1": "5" };

interface Numbered {
  /** What the sides of one title have in common. */
  readonly title: string;
  /** Sorts in the order of playing. */
  readonly place: string;
  readonly isBare: boolean;
}

function numbered(path: string): Numbered | undefined {
  const name = path.toLowerCase().replace(SPELT_NUMBER, (word) => `${SPELT.indexOf(word) + 1}`);
  const [, stem = "", extension = ""] = /^(.*?)(\.[^./]*)?$/s.exec(name)!;
  const worded = [...stem.matchAll(MARKER)];
  const markers = worded.length > 0 ? worded : [...stem.matchAll(BARE_MARKER)];
  if (markers.length === 0) return undefined;
  const place = markers.map(([text]) => /(\d+|.)$/.exec(text)![0].padStart(4, "0")).join();
  return { title: `${stem.slice(0, markers[0]!.index)}*${extension}`, place, isBare: worded.length === 0 };
}

/** The sides of the title that `chosen` belongs to, in the order of playing. A file that has none is alone. */
export function sidesOf<File extends { readonly path: string }>(chosen: File, files: readonly File[]): File[] {
  const own = numbered(chosen.path);
  if (!own) return [chosen];
  const byPlace = new Map<string, File>([[own.place, chosen]]);
  for (const file of files) {
    const other = numbered(file.path);
    // Of two dumps of one side, the first is taken.
    if (other?.title === own.title && !byPlace.has(other.place)) byPlace.set(other.place, file);
  }
  const places = [...byPlace.keys()].sort();
  if (own.isBare) {
    const beyond = NEXT_AFTER_BARE[places[0]!.at(-1)!];
    const isTitle = beyond && !files.some(({ path }) => path.toLowerCase() === own.title.replace("*", beyond));
    if (!isTitle) return [chosen];
  }
  return places.map((place) => byPlace.get(place)!);
}
