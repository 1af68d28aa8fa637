import { VERDICTS } from "../check/index.ts";
import { MODELS } from "../ula/index.ts";
import type { Copy } from "./copy.ts";
import type { Notes } from "./notes.ts";
import type { WallCard } from "./pages/wall.ts";
import { findVersions } from "./versions.ts";

/** A copy, with where it was found and what the club says of it. */
export interface Found {
  readonly copy: Copy;
  /** Relative to the folder that was given. */
  readonly source: string;
  readonly notes: Notes;
  /** Whether it is the only title on its tape, so that the tape's own title is its title. */
  readonly isAlone: boolean;
}

/** One program, however many exact copies of it there are. */
export interface Title<Place extends Found = Found> {
  /** The name of its folder in the site. */
  readonly address: string;
  readonly name: string;
  readonly author: string | undefined;
  readonly year: string | undefined;
  readonly description: string | undefined;
  /** The copy that is shown. */
  readonly shown: Place;
  readonly places: readonly Place[];
  readonly versions: { readonly title: Title<Place>; readonly shared: number }[];
}

/** The addresses of an earlier build, by a title's identity and by each place where it was. */
export type Addresses = Readonly<Record<string, string>>;

const LONGEST_SLUG = 40;
const IDENTITY_IN_ADDRESS = 8;
const ADDRESS = /^[a-z0-9-]+$/;

const fileName = (source: string): string => source.replace(/.*\//, "");
const placeKey = ({ source, copy }: Found): string => `${source}\n${copy.program ?? ""}`;

function slug(name: string): string {
  const words = name
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  return words?.join("-").slice(0, LONGEST_SLUG) ?? "title";
}

/** A copy that the club has set up comes first, then one that works, then one that is whole. */
function merit({ copy, notes }: Found): number {
  const isSetUp = notes.machine !== undefined || notes.keys !== undefined;
  return (
    Number(isSetUp) * 4 +
    Number(copy.verdict === "runs") * 2 +
    Number(copy.files.every(({ health }) => health === "good"))
  );
}

function describe<Place extends Found>(places: readonly Place[], address: string): Title<Place> {
  const first = (pick: (place: Found) => string | undefined | false | null): string | undefined =>
    places.map(pick).find(Boolean) || undefined;
  const shown = places[0]!;
  return {
    address,
    name:
      first(({ notes }) => notes.title) ??
      first(({ copy, isAlone }) => isAlone && copy.tapeWords.title) ??
      first(({ copy }) => copy.program?.trim()) ??
      fileName(shown.source),
    author: first(({ notes }) => notes.author) ?? first(({ copy }) => copy.tapeWords.author),
    year: first(({ notes }) => notes.year) ?? first(({ copy }) => copy.tapeWords.year),
    description:
      first(({ notes }) => notes.description) ??
      first(({ copy, isAlone }) => isAlone && copy.tapeWords.comments.join("\n\n")),
    shown,
    places,
    versions: [],
  };
}

/** A title keeps the address that it had. Failing that it takes over the one of the title that was in its place. */
function chooseAddresses(groups: readonly (readonly Found[])[], earlier: Addresses): string[] {
  const addresses: string[] = [];
  const taken = new Set<string>();
  const offer = (candidates: (places: readonly Found[]) => (string | undefined)[]): void => {
    for (const [index, places] of groups.entries()) {
      const free =
        addresses[index] ?? candidates(places).find((each) => each && ADDRESS.test(each) && !taken.has(each));
      if (!free) continue;
      addresses[index] = free;
      taken.add(free);
    }
  };
  offer(([place]) => [earlier[place!.copy.identity]]);
  offer((places) => places.map((place) => earlier[placeKey(place)]));
  offer(([place]) => {
    const { program, identity } = place!.copy;
    const start = slug(program?.trim() || fileName(place!.source).replace(/\.\w+$/, ""));
    return [`${start}-${identity.slice(0, IDENTITY_IN_ADDRESS)}`, `${start}-${identity}`];
  });
  return addresses;
}

export function addressesOf(titles: readonly Title[]): Addresses {
  return Object.fromEntries(
    titles.flatMap(({ address, shown, places }) =>
      [shown.copy.identity, ...places.map(placeKey)].map((key) => [key, address]),
    ),
  );
}

/** Joins exact copies into titles, in order of name, and links the near ones. */
export function gatherTitles<Place extends Found>(found: readonly Place[], earlier: Addresses): Title<Place>[] {
  const byIdentity = new Map<string, Place[]>();
  for (const place of found) {
    const places = byIdentity.get(place.copy.identity);
    if (places) places.push(place);
    else byIdentity.set(place.copy.identity, [place]);
  }
  // A copy with fewer files has had a hidden part left out.
  const groups = [...byIdentity.values()].map((places) =>
    places.sort((a, b) => a.copy.files.length - b.copy.files.length || merit(b) - merit(a)),
  );
  const addresses = chooseAddresses(groups, earlier);
  const { compare } = new Intl.Collator("en", { numeric: true, ignorePunctuation: true });
  const titles = groups
    .map((places, index) => describe(places, addresses[index]!))
    .sort((a, b) => compare(a.name, b.name) || compare(a.address, b.address));
  for (const [index, versions] of findVersions(titles.map(({ shown }) => shown.copy.lineHashes)).entries()) {
    titles[index]!.versions.push(...versions.map(({ index: other, shared }) => ({ title: titles[other]!, shared })));
  }
  return titles;
}

export const sourcesOf = ({ places }: Title): string[] => [...new Set(places.map(({ source }) => source))].sort();

/** Where a title's files are, relative to the front page. Null for those that it lacks. */
export function pathsOf({
  address,
  shown: { copy },
}: Title): { page: string } & Record<"tape" | "screenshot" | "listing", string | null> {
  const folder = `titles/${address}`;
  return {
    page: `${folder}/index.html`,
    tape: copy.extension ? `${folder}/${address}.${copy.extension}` : null,
    screenshot: copy.hasScreenshot ? `${folder}/screenshot.png` : null,
    listing: copy.lineCount > 0 ? `${folder}/listing.txt` : null,
  };
}

export function cardOf(title: Title): WallCard {
  const { machine, verdict, reason, labels } = title.shown.copy;
  const { page, screenshot } = pathsOf(title);
  return {
    name: title.name,
    verdict,
    machine: machine ? MODELS[machine].name : undefined,
    byline: [title.author, title.year].filter(Boolean).join(", ") || fileName(title.shown.source),
    reason: VERDICTS[verdict].isFailure ? reason : undefined,
    labels: labels.length > 0 ? labels : undefined,
    page,
    screenshot: screenshot ?? undefined,
    sources: sourcesOf(title),
  };
}
