import { type Tape, tapeSeconds } from "../../src/index.ts";
import { isReconstruction } from "../../src/internal.ts";
import { partOf } from "../app/list-tape.ts";
import type { Page } from "../app/page.ts";
import { labelOf, nameOf, startable } from "../player/tapes.ts";
import { fileSize, minutes, stem } from "../ui/format.ts";
import { el, icon } from "../ui/index.ts";
import { refill } from "./section.ts";

export const MOST_FILES_LISTED = 500;

/** The tape in the deck, drawn as a cassette. The programs written on its label are buttons, and its reels turn. */
export function createCassette(page: Page): HTMLElement {
  const writing = el("div", { class: "writing" });
  const counter = el("span", { class: "counter" });
  const reels = el("div", { class: "window" }, el("i", { class: "reel" }), el("i", { class: "reel" }));
  const band = el("div", { class: "band" }, el("span", { class: "format" }), reels, counter);
  const cassette = el(
    "div",
    { class: "cassette" },
    el("div", { class: "label" }, writing, band),
    el("div", { class: "head" }),
  );
  let shown: Tape | undefined;
  let position = "";

  const write = (): void => {
    shown = page.session.tape;
    position = "";
    cassette.classList.toggle("empty", !shown);
    band.firstElementChild!.textContent = shown?.format.toUpperCase() ?? "";
    if (!shown)
      refill(writing, el("h2", {}, "No tape"), el("p", {}, "Take one from the shelf below, or drop a file here."));
    else refill(writing, el("h2", {}, stem(labelOf(shown).name)), programs(page, shown));
  };

  const turn = (): void => {
    const { deck } = page.player.machine;
    if (deck.tape !== shown) write();
    const { seconds } = deck;
    const playing = deck.playing && !page.player.paused;
    if (position === `${minutes(seconds)}${playing}`) return;
    position = `${minutes(seconds)}${playing}`;
    counter.textContent = minutes(seconds);
    reels.style.setProperty("--wound", String(seconds && seconds / tapeSeconds(shown!)));
    reels.classList.toggle("playing", playing);
    const { running } = page.session;
    for (const row of writing.querySelectorAll("button")) row.ariaCurrent = String(Number(row.value) === running);
  };

  page.session.on("change", () => {
    position = "";
    turn();
  });
  page.player.on("draw", turn);
  write();
  turn();
  return cassette;
}

function programs(page: Page, tape: Tape): HTMLElement {
  const rows = startable(tape)
    .slice(0, MOST_FILES_LISTED)
    .map((index) => {
      const file = tape.files[index]!;
      const mark = isReconstruction(file) ? "reconstruction" : file.health !== "good" && file.health;
      const remarks = el(
        "span",
        { class: "remarks", id: `remarks-${index}` },
        el("span", {}, partOf(tape, file)?.role ?? fileSize(file.length)),
        mark && el("span", { class: `mark ${mark}` }, mark),
      );
      const run = el(
        "button",
        {
          type: "button",
          "aria-label": `Run ${nameOf(file)}`,
          "aria-describedby": remarks.id,
          value: index,
          onclick: () => page.run(tape, index),
        },
        icon("play"),
        el("b", {}, nameOf(file)),
        remarks,
      );
      return el("li", {}, run);
    });
  if (rows.length > 0) return el("ul", { "aria-label": "Programs" }, ...rows);
  return el("p", {}, "There is no program on it to start. A running program can load from it.");
}
