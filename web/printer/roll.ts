import { encode } from "fast-png";
import { JszxError } from "../../src/index.ts";
import { joinBytes, loadPrintout, type Printout } from "../../src/internal.ts";
import { download } from "../files/download.ts";
import type { Session } from "../session/session.ts";
import { addStyles, button, el, type IconName } from "../ui/index.ts";
import type { Paper } from "./paper.ts";
import css from "./roll.css?inline";

const WIDTH = 256;
const ROW_BYTES = WIDTH / 8;
/** The end of the paper is on show: 512 lines of text. */
const ROWS_SHOWN = 4096;
const SHORTEST_PAUSE_MS = 80;

async function textOf(sheets: readonly Printout[]): Promise<string> {
  const { printoutText } = await loadPrintout();
  return (await Promise.all(sheets.map(printoutText))).join("");
}

/** One pixel for each dot, in one channel of grey. */
async function pngOf(sheets: readonly Printout[]): Promise<Uint8Array> {
  const { printoutPicture } = await loadPrintout();
  const parts: Uint8Array[] = [];
  for (const sheet of sheets) {
    const { pixels } = await printoutPicture(sheet);
    parts.push(new Uint8Array(new Uint32Array(pixels.buffer)));
  }
  const data = joinBytes(parts);
  return encode({ width: WIDTH, height: data.length / WIDTH, channels: 1, data });
}

/** Draws the last ROWS_SHOWN rows, with their text for a screen reader. Gives whether there are more. */
async function drawEnd(canvas: HTMLCanvasElement, sheets: readonly Printout[]): Promise<boolean> {
  const { printoutPicture } = await loadPrintout();
  const ends: Printout[] = [];
  const pictures: ImageData[] = [];
  let rows = 0;
  for (const { dots, sent } of sheets.toReversed()) {
    if (rows > ROWS_SHOWN) break;
    ends.unshift({ dots: dots.subarray(-(ROWS_SHOWN + 8) * ROW_BYTES), sent });
    const { pixels, height } = await printoutPicture(ends[0]!);
    if (height > 0) pictures.push(new ImageData(pixels, WIDTH));
    rows += height;
  }
  canvas.textContent = await textOf(ends);
  canvas.height = Math.min(rows, ROWS_SHOWN);
  let top = canvas.height;
  for (const picture of pictures) {
    top -= picture.height;
    canvas.getContext("2d")!.putImageData(picture, 0, top);
  }
  return rows > ROWS_SHOWN;
}

function createTools(session: Session, paper: Paper): HTMLElement {
  const { player } = session;
  const name = (): string => `${session.showing.title} printout`;
  const tool = (label: string, icon: IconName, work: () => unknown): HTMLElement =>
    button({ label, icon, small: true, onclick: () => player.attempt(work) });

  async function copy(): Promise<void> {
    const text = await textOf(paper.sheets);
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      throw new JszxError("The browser would not copy it. Save it as text instead.");
    }
    player.notify("The paper’s text is copied.");
  }

  function tearOff(): void {
    const torn = paper.tearOff();
    const action = { label: "Put it back", run: () => paper.putInFront(torn) };
    player.notify("The paper is torn off.", { action, until: session.inWorkspace });
  }

  return el(
    "div",
    { class: "row" },
    tool("PNG", "download", async () => download(`${name()}.png`, await pngOf(paper.sheets))),
    tool("Text", "download", async () => download(`${name()}.txt`, await textOf(paper.sheets))),
    tool("Copy", "copy", copy),
    tool("Tear off", "trash", tearOff),
  );
}

/** Shows the paper for as long as there is any, and follows its end as it grows. */
export function mountRoll(session: Session, paper: Paper, place: (roll: HTMLElement) => void): void {
  const canvas = el("canvas", { width: WIDTH, height: 0 });
  const more = el("p", { hidden: true }, "The paper begins further up. Save it to see it all.");
  const view = el(
    "div",
    { class: "paper", role: "region", "aria-label": "Printed paper", tabindex: 0 },
    el("div", {}, more, canvas),
  );
  const roll = el(
    "details",
    { class: "roll", open: true, hidden: true },
    el("summary", {}, "Printer"),
    view,
    createTools(session, paper),
  );
  place(roll);
  addStyles(roll, css);

  /** On a phone it is below the keyboard, where it would not be noticed. */
  function pointOut(): void {
    const { top, height } = view.getBoundingClientRect();
    if (height > 0 && top < innerHeight - 40) return;
    const run = (): void => roll.scrollIntoView({ block: "nearest" });
    session.player.notify("There is a printout.", height > 0 ? { action: { label: "Show it", run } } : {});
  }

  let drawn: readonly Printout[] | undefined;
  let isDrawing = false;
  async function catchUp(): Promise<void> {
    while (drawn !== paper.sheets) {
      const start = performance.now();
      const wasHidden = roll.hidden;
      drawn = paper.sheets;
      more.hidden = !(await drawEnd(canvas, drawn));
      roll.hidden = drawn.length === 0;
      if (wasHidden && !roll.hidden) pointOut();
      // A long paper is drawn less often, so that drawing never takes much of the machine's time.
      await new Promise((resolve) => setTimeout(resolve, SHORTEST_PAUSE_MS + 5 * (performance.now() - start)));
    }
  }

  async function update(): Promise<void> {
    if (isDrawing) return;
    isDrawing = true;
    await session.player.report(catchUp);
    isDrawing = false;
  }
  paper.on("change", update);
  update();
}
