import {
  editTape,
  findTitles,
  JszxError,
  safeFileNames,
  splitTape,
  type Tape,
  type Title,
  tapeSeconds,
} from "../../src/index.ts";
import { basicFileOn } from "../../src/internal.ts";
import type { Host } from "../host.ts";
import { refill } from "../panels/section.ts";
import { downloadTape } from "../panels/tape-download.ts";
import { labelOf } from "../player/tapes.ts";
import { pickFiles } from "../ui/fields.ts";
import { count, minutes, stem } from "../ui/format.ts";
import { button, el, type IconName } from "../ui/index.ts";
import { described, extended, renamed } from "./changes.ts";
import { EditHistory } from "./edit-history.ts";
import { type FileList, fileList } from "./file-list.ts";
import { movedOrder } from "./order.ts";
import { downloadTitles, playForRealMachine } from "./outputs.ts";
import { salvaged } from "./rescue.ts";
import { showFile } from "./viewer.ts";
import "./tape-editor.css";

/** Fills the Edit tape tab, which works on whatever tape is in the deck. */
export function mountTapeEditor(container: HTMLElement, host: Host): void {
  const { player } = host.session;
  const history = new EditHistory(host);
  const updates: (() => void)[] = [];
  let titles: Title[] = [];
  let selected = new Set<number>();
  let list: FileList | undefined;

  const tape = (): Tape => history.tape!;
  const all = (): number[] => [...(history.tape?.files.keys() ?? [])];
  const chosen = (): number[] => all().filter((file) => selected.has(file));
  const orderAfter = (step: -1 | 1): number[] =>
    movedOrder(
      titles.map(({ files }) => files),
      selected,
      step,
    );

  /** What a download or the sound is of: the selected files, or with none the whole tape. */
  const output = (): [tape: Tape, name: string] => {
    const isPart = selected.size > 0 && selected.size < all().length;
    if (!isPart) return [tape(), stem(labelOf(tape()).name)];
    return [editTape(tape(), { keep: chosen() }), safeFileNames([tape().files[chosen()[0]!]!.name])[0]!];
  };

  /** Makes a change, unless the deck has been given another tape while it was being prepared. */
  async function change(
    next: Tape | undefined | Promise<Tape | undefined>,
    selection: Iterable<number> = selected,
  ): Promise<void> {
    const from = history.tape;
    const changed = await next;
    if (!changed) return;
    if (history.tape !== from) throw new JszxError("The deck has another tape now, so the change was not made.");
    await step(() => history.change(changed), selection);
  }
  async function step(move: () => Promise<void>, selection: Iterable<number> = []): Promise<void> {
    selected = new Set(selection);
    await move();
    drawTape();
  }
  async function reorder(keep: number[]): Promise<void> {
    await change(
      editTape(tape(), { keep }),
      keep.flatMap((file, place) => (selected.has(file) ? [place] : [])),
    );
    element.querySelector(".titles input:checked")?.scrollIntoView({ block: "nearest" });
  }

  /** A button that is enabled only while it has something to do. */
  function tool(
    label: string,
    icon: IconName | undefined,
    can: () => unknown,
    run: () => unknown,
    iconOnly = false,
  ): HTMLButtonElement {
    const control = button({ label, icon, iconOnly, small: true, onclick: () => player.attempt(run) });
    updates.push(() => {
      control.disabled = !can();
    });
    return control;
  }
  const mover = (label: string, icon: IconName, by: -1 | 1): HTMLElement =>
    tool(
      label,
      icon,
      () => orderAfter(by).some((file, place) => file !== place),
      () => reorder(orderAfter(by)),
      true,
    );

  const heading = el("h2");
  const summary = el("p", { class: "muted", role: "status" });
  const outputLabel = el("span", { class: "muted" });
  const everything = el("input", {
    type: "checkbox",
    "aria-label": "Select all",
    onchange: () => select(all(), everything.checked),
  });
  const salvage = tool(
    "Salvage BASIC",
    undefined,
    () => true,
    () => change(salvaged(tape()), []),
  );
  const body = el("div");
  const element = el(
    "div",
    { class: "tape-editor" },
    heading,
    summary,
    el(
      "div",
      { class: "row" },
      tool(
        "Add files",
        "plus",
        () => true,
        () => pickFiles((files) => player.attempt(() => change(extended(player, history.tape, files)))),
      ),
      tool(
        "Details",
        "info",
        () => history.tape,
        () => change(described(tape())),
      ),
      salvage,
      tool(
        "Download each title",
        "download",
        () => titles.length > 0,
        () => downloadTitles(player, tape(), stem(labelOf(tape()).name)),
      ),
    ),
    el(
      "div",
      { class: "tools" },
      el(
        "div",
        { class: "row" },
        el("label", { class: "tick" }, everything),
        mover("Move up", "up", -1),
        mover("Move down", "down", 1),
        tool(
          "Rename",
          "edit",
          () => selected.size === 1 && tape().files[chosen()[0]!]?.header,
          () => change(renamed(player.notices, tape(), chosen()[0]!)),
          true,
        ),
        tool(
          "Remove",
          "trash",
          () => selected.size > 0,
          () => reorder(all().filter((file) => !selected.has(file))),
          true,
        ),
        el("span", { class: "gap" }),
        tool(
          "Undo",
          "undo",
          () => history.canUndo,
          () => step(() => history.undo()),
          true,
        ),
        tool(
          "Redo",
          "redo",
          () => history.canRedo,
          () => step(() => history.redo()),
          true,
        ),
      ),
      el(
        "div",
        { class: "row" },
        outputLabel,
        el("span", { class: "gap" }),
        tool(
          "Download",
          "download",
          () => history.tape?.blocks.length,
          () => downloadTape(player, ...output()),
        ),
        tool(
          "Play aloud",
          "sound",
          () => history.tape?.blocks.length,
          () => playForRealMachine(player, ...output()),
        ),
      ),
    ),
    body,
  );

  function select(files: readonly number[], isSelected: boolean): void {
    for (const file of files) selected[isSelected ? "add" : "delete"](file);
    drawSelection();
  }
  function drawSelection(): void {
    list?.show(selected);
    everything.checked = selected.size > 0 && selected.size === all().length;
    everything.indeterminate = selected.size > 0 && !everything.checked;
    outputLabel.textContent = selected.size > 0 ? `${count(selected.size, "file")} selected` : "The whole tape";
    for (const update of updates) update();
  }
  function drawTape(): void {
    const shown = history.tape;
    titles = shown ? findTitles(shown) : [];
    const canSalvage = all().some((file) => {
      const { health, header } = shown!.files[file]!;
      return (health === "damaged" || !header) && basicFileOn(shown!, file)?.header.type === "program";
    });
    salvage.hidden = !canSalvage;
    heading.textContent = shown ? stem(labelOf(shown).name) : "No tape";
    summary.textContent = shown
      ? `${count(shown.files.length, "file")} in ${count(titles.length, "title")}, ${minutes(tapeSeconds(shown))} long. Choose a name to look inside.`
      : "Add files to make one.";
    list =
      shown &&
      fileList(shown, titles, {
        select,
        look: (file) => player.attempt(() => showFile(shown, file)),
        download: (index) =>
          player.attempt(() => {
            const title = splitTape(shown)[index]!;
            return downloadTape(player, title.tape, title.fileName);
          }),
      });
    refill(body, list?.element);
    drawSelection();
  }

  const follow = (): void => {
    if (!history.follow()) return;
    selected = new Set();
    drawTape();
  };
  host.session.on("change", follow);
  player.on("draw", follow);
  history.follow();
  drawTape();
  container.append(element);
}
