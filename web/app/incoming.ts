import { blobOf } from "../files/download.ts";
import { passKey, returnKeysAfterPointer } from "../input/index.ts";
import { el, icon } from "../ui/index.ts";
import type { Page } from "./page.ts";

const NUMBERED_LINE = /^[ \t\u00a0]*\d+[ \t\u00a0]*[a-z]/gim;

/** One numbered line is more likely to be meant as an addition to the program in memory, so it is typed. */
function isListing(text: string): boolean {
  return (text.match(NUMBERED_LINE)?.length ?? 0) > 1;
}

function isInField(event: Event): boolean {
  return event.target instanceof Element && event.target.closest("input, textarea, [contenteditable], dialog") !== null;
}

/** Takes files and listings that are dropped or pasted anywhere on the page. */
export function acceptDropsAndPastes(page: Page): void {
  const veil = el(
    "div",
    { class: "drop-veil", hidden: true },
    icon("tape"),
    el("b", {}, "Drop it anywhere"),
    "A tape, a recording, a ZIP, a snapshot or a BASIC listing",
  );
  document.body.append(veil);

  const take = (event: Event, data: DataTransfer | null): void => {
    const [file, ...others] = data?.files ?? [];
    const text = data?.getData("text/plain") ?? "";
    if (!file && (text === "" || isInField(event))) return;
    event.preventDefault();
    event.stopPropagation();
    if (file) page.open(file, file.name);
    else if (isListing(text)) page.open(blobOf(text), "Pasted listing.bas");
    else page.view.input.type(text);
    if (file && others.length > 0)
      page.player.notify(`The deck takes one file at a time, so only ${file.name} is opened.`);
  };

  addEventListener("paste", (event) => take(event, event.clipboardData), { capture: true });
  addEventListener("dragover", (event) => {
    const hasFiles = event.dataTransfer?.types.includes("Files");
    if (hasFiles || !isInField(event)) event.preventDefault();
    veil.hidden = !hasFiles;
  });
  veil.addEventListener("dragleave", () => {
    veil.hidden = true;
  });
  const drop = (event: DragEvent): void => {
    veil.hidden = true;
    take(event, event.dataTransfer);
  };
  addEventListener("drop", drop, { capture: true });
}

/** Sends the Spectrum the keys that nothing else on the page has a use for, so that typing never just vanishes. */
export function acceptStrayKeys({ player }: Page): void {
  returnKeysAfterPointer(document.documentElement, player.screen);
  addEventListener("keydown", (event) => {
    const { key, target, ctrlKey, metaKey, altKey, defaultPrevented } = event;
    if (ctrlKey || metaKey || altKey || defaultPrevented || !(target instanceof Element)) return;
    const isCharacter = key.length === 1 && key !== " ";
    const stray =
      target === document.body
        ? isCharacter || ["Enter", "Backspace", "Escape", " "].includes(key)
        : isCharacter && target.matches("button") && !target.closest("dialog, .keys");
    if (stray) passKey(event, player.screen);
  });
}
