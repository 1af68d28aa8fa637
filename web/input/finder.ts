import { keyLegends, type Legend, type Model } from "../../src/index.ts";
import type { ScreenHost } from "../host.ts";
import { button, type Child, el } from "../ui/index.ts";
import { send } from "./send.ts";

const plain = (text: string): string => text.toUpperCase().replace(/[ .]/g, "").replace("^", "↑");

/** The legend that is spelt so, or else the shortest that starts so, or that has it inside. */
function findLegend(query: string, model: Model): Legend | undefined {
  const legends = keyLegends(model.id).sort((one, other) => one.text.length - other.text.length);
  const wanted = plain(query);
  return (
    legends.find(({ text }) => text === query) ??
    legends.find(({ text }) => plain(text).startsWith(wanted)) ??
    legends.find(({ text }) => plain(text).includes(wanted))
  );
}

function directions({ text, mode, chords }: Legend): Child[] {
  const presses = chords.map((chord) => el("kbd", {}, chord.join(" + ").toUpperCase()));
  return [
    el("b", {}, text),
    " ",
    presses[0],
    presses[1] && " then ",
    presses[1],
    mode === "keyword" && " at the K cursor",
  ];
}

function enter(host: ScreenHost, { text, mode, chords }: Legend): void {
  // The 128K's editor has no keyword keys, and a command's key needs the K cursor. Spelling works for both.
  const isSpelt = mode === "keyword" || (mode !== "caps" && host.spectrum.machine.model.ramBanks.length > 3);
  host.paused = false;
  if (isSpelt) send(host, { kind: "type", text: /^[A-Z]/.test(text) ? ` ${text} ` : text });
  else for (const chord of chords) send(host, { kind: "press", chord: chord.join("+") });
}

/** A search box that says which keys give a keyword or a sign, and offers to type it. */
export function keywordFinder(host: ScreenHost, onFound: (legend: Legend | undefined) => void): HTMLElement {
  let found: Legend | undefined;
  const answer = el("output", { class: "zx-answer" });
  const typeIt = button({ label: "Type it", small: true, onclick: accept });
  const box = el("input", {
    type: "search",
    placeholder: matchMedia("(pointer: coarse)").matches ? "Keyword?" : "Find a keyword",
    "aria-label": "Find a keyword",
    autocomplete: "off",
    autocapitalize: "characters",
    spellcheck: "false",
    enterkeyhint: "done",
    oninput: search,
    onkeydown(event: KeyboardEvent): void {
      if (event.key !== "Enter") return;
      event.preventDefault();
      // The keys stay marked, and are now the user's to press.
      host.screen.focus({ preventScroll: true });
    },
  });

  function search(): void {
    const query = box.value.trim();
    found = query === "" ? undefined : findLegend(query, host.spectrum.machine.model);
    const words = found ? directions(found) : [query && "No key has that."];
    answer.replaceChildren(el("span", {}, ...words));
    typeIt.hidden = !found;
    onFound(found);
  }

  function accept(): void {
    if (found) enter(host, found);
    box.value = "";
    search();
    host.screen.focus({ preventScroll: true });
  }

  typeIt.hidden = true;
  return el("div", { class: "zx-finder" }, box, answer, typeIt);
}
