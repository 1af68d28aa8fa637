// The script of a library's front page: search, filters, and more cards as the visitor scrolls.
import { CARDS_ON_A_PAGE, cardHtml, searcher, type WallCard } from "../../src/internal.ts";

const FIELDS = ["q", "machine", "verdict", "source"] as const;
type Filters = Record<(typeof FIELDS)[number], string>;

function enhance(form: HTMLFormElement): void {
  const wall = document.querySelector(".wall")!;
  const status = document.querySelector(".found")!;
  const pager = document.querySelector<HTMLElement>(".pager");
  const field = (name: string): HTMLInputElement => form.elements.namedItem(name) as HTMLInputElement;

  const fetchText = async (path: string): Promise<string> => {
    const response = await fetch(`${path}?${form.dataset.edition}`);
    if (!response.ok) throw new Error(`${path} gave status ${response.status}`);
    return response.text();
  };
  const search = searcher((part) => fetchText(`search/${part}.json`));

  /** Fetched when it is first wanted, so that a visit that needs only the first cards never pays for the rest. */
  let cards: Promise<WallCard[]> | undefined;
  const allCards = (): Promise<WallCard[]> => {
    cards ??= fetchText("search/wall.json").then((text): WallCard[] => {
      const all: WallCard[] = JSON.parse(text);
      const sources = [...new Set(all.flatMap((card) => card.sources))].sort();
      form.querySelector("datalist")!.replaceChildren(...sources.map((source) => new Option(source)));
      return all;
    });
    return cards;
  };

  const matching = async ({ q, machine, verdict, source }: Filters): Promise<WallCard[]> => {
    const [all, found] = await Promise.all([allCards(), search(q)]);
    const path = source.trim().toLowerCase();
    return (found?.map((index) => all[index]!) ?? all).filter(
      (card) =>
        (!machine || card.machine === machine) &&
        (!verdict || card.verdict === verdict) &&
        card.sources.some((each) => each.toLowerCase().includes(path)),
    );
  };

  let newest: Filters | undefined;
  /** Shows what the form asks for: afresh, or by adding a page of cards to those that are there. */
  const show = async (isAdding: boolean): Promise<void> => {
    const filters = Object.fromEntries(FIELDS.map((name) => [name, field(name).value])) as Filters;
    const asked = new URLSearchParams(Object.entries(filters).filter(([, value]) => value));
    if (isAdding && newest) return;
    newest = filters;
    try {
      const found = await matching(filters);
      if (newest !== filters) return;
      if (!isAdding) wall.replaceChildren();
      const next = found.slice(wall.childElementCount, wall.childElementCount + CARDS_ON_A_PAGE);
      wall.insertAdjacentHTML("beforeend", next.map((card) => cardHtml(card).markup).join(""));
      const count = found.length === 1 ? "1 title matches." : `${found.length || "No"} titles match.`;
      status.textContent = asked.size > 0 ? count : "";
      if (pager) pager.hidden = true;
      end.disconnect();
      if (wall.childElementCount < found.length) end.observe(wall.lastElementChild!);
      history.replaceState({ shown: wall.childElementCount }, "", asked.size > 0 ? `?${asked}` : location.pathname);
    } catch (error) {
      cards = undefined;
      const isLocal = location.protocol === "file:";
      status.textContent = `The search could not be fetched: ${isLocal ? "it needs a web server" : (error as Error).message}.`;
    } finally {
      if (newest === filters) newest = undefined;
    }
  };
  const end = new IntersectionObserver((entries) => entries.at(-1)!.isIntersecting && show(true), {
    rootMargin: "800px",
  });

  /** After Back or a reload, brings back the same filters and as many cards. */
  const resume = async (): Promise<void> => {
    const asked = new URLSearchParams(location.search);
    const shown: number = history.state?.shown ?? 0;
    for (const name of FIELDS) field(name).value = asked.get(name) ?? "";
    if (FIELDS.some((name) => asked.has(name))) await show(false);
    else if (pager) end.observe(wall.lastElementChild!);
    for (let page = 1; page * CARDS_ON_A_PAGE < shown; page++) await show(true);
  };

  form.hidden = false;
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => show(false));
  field("source").addEventListener("focus", () => show(false), { once: true });
  resume();
}

const form = document.querySelector("form");
if (form) enhance(form);
