import { describeFile, type Finding, type Tape } from "../../src/index.ts";
import { isReconstruction } from "../../src/internal.ts";
import type { Page } from "../app/page.ts";
import { shareDeckTape } from "../app/share.ts";
import { fileAtBlock, labelOf, nameOf, wordsFor } from "../player/tapes.ts";
import { count, fileSize, stem } from "../ui/format.ts";
import { button, el, icon } from "../ui/index.ts";
import { MOST_FILES_LISTED } from "./cassette.ts";
import { remedies } from "./remedies.ts";
import { itemTool, refill, section } from "./section.ts";
import { tapeDownload } from "./tape-download.ts";
import { waveformOf } from "./waveform.ts";

const MOST_FINDINGS_LISTED = 50;

/** The card in the cassette's box: every file with its health, what is wrong with the tape, and the deck's own keys. */
export function createInlay(page: Page): { findings: HTMLElement; files: HTMLElement } {
  const findings = el("div");
  const files = el("div");
  let shown: Tape | undefined;
  let rows: HTMLElement[] = [];
  let position = "";
  const progress = el("progress", { "aria-label": "Progress through this block" });
  const playOrStop = el("span");

  const update = (): void => {
    const { deck } = page.player.machine;
    if (deck.tape !== shown) {
      shown = deck.tape;
      rows = shown ? fileRows(page, shown) : [];
      position = "";
      refill(findings, shown && findingsOf(page, shown));
      refill(
        files,
        shown && section("On this tape", el("ul", { class: "items files" }, ...rows), keys(page, shown, playOrStop)),
      );
    }
    if (deck.playing) progress.value = deck.progress;
    if (!shown || position === `${deck.block} ${deck.playing} ${deck.ended}`) return;
    position = `${deck.block} ${deck.playing} ${deck.ended}`;
    const current = deck.ended ? -1 : Math.max(fileAtBlock(shown, deck.block), 0);
    for (const [index, row] of rows.entries()) row.ariaCurrent = String(index === current);
    progress.remove();
    if (deck.playing) rows[current]?.append(progress);
    const [label, key] = deck.playing ? (["Stop the tape", "stop"] as const) : (["Play the tape", "play"] as const);
    refill(
      playOrStop,
      itemTool(label, key, () => page.player.machine.deck[key]()),
    );
  };
  page.player.on("draw", update);
  page.session.on("change", update);
  update();
  return { findings, files };
}

function fileRows(page: Page, tape: Tape): HTMLElement[] {
  const rows = tape.files.slice(0, MOST_FILES_LISTED).map((file) => {
    const seek = (): void => {
      page.player.machine.deck.seek(file.block);
      page.player.redraw();
    };
    const detail = [describeFile(file), fileSize(file.length), isReconstruction(file) && "a reconstruction"];
    return el(
      "li",
      {},
      el(
        "button",
        { type: "button", class: "item", title: "Wind the tape to here", onclick: seek },
        el("b", {}, nameOf(file)),
        el("small", {}, detail.filter(Boolean).join(" · ")),
      ),
      el("span", { class: `badge ${file.health}` }, file.health),
    );
  });
  const unlisted = tape.files.length - rows.length;
  return unlisted > 0 ? [...rows, el("li", { class: "muted" }, `and ${count(unlisted, "more file")}`)] : rows;
}

function keys(page: Page, tape: Tape, playOrStop: HTMLElement): HTMLElement {
  const name = stem(labelOf(tape).name);
  return el(
    "div",
    { class: "row deck-keys" },
    itemTool("Rewind the tape", "to-start", () => page.player.machine.deck.rewind()),
    playOrStop,
    el("span", { class: "gap" }),
    button({ label: "Edit", icon: "edit", small: true, onclick: () => page.showPanel("tape-editor") }),
    button({
      label: "Link",
      icon: "link",
      small: true,
      onclick: () => shareDeckTape(page, tape),
    }),
    tapeDownload(page, "Download", tape, name),
  );
}

function findingsOf(page: Page, tape: Tape): HTMLElement | undefined {
  const isOffer = ({ code }: Finding): boolean => code === "repair-offered";
  const serious = tape.findings.filter((finding) => finding.severity !== "note" || isOffer(finding));
  const notes = tape.findings.filter((finding) => finding.severity === "note" && !isOffer(finding));
  if (serious.length + notes.length === 0) return undefined;
  const drawn = new Set<number | undefined>();
  const list = (findings: readonly Finding[]): HTMLElement => {
    const rows = findings.slice(0, MOST_FINDINGS_LISTED).map((finding) => {
      const { severity, block } = finding;
      const report = drawn.has(block) ? undefined : tape.recording?.reports.find((each) => each.block === block);
      drawn.add(block);
      const text = el("div", {}, wordsFor(finding), ...(report?.faults.map(waveformOf) ?? []));
      return el(
        "li",
        { class: severity },
        icon(severity === "error" || severity === "warning" ? "warning" : "info"),
        text,
      );
    });
    const unlisted = findings.length - rows.length;
    return el(
      "ul",
      { class: "findings" },
      ...rows,
      unlisted > 0 && el("li", {}, `and ${count(unlisted, "more finding")}`),
    );
  };
  return section(
    serious.length > 0 ? "What is wrong with it" : "About this tape",
    remedies(page, tape),
    serious.length > 0 && list(serious),
    notes.length > 0 && el("details", {}, el("summary", {}, count(notes.length, "note")), list(notes)),
  );
}
