import { describeFile, type Tape, type Title } from "../../src/index.ts";
import { isReconstruction } from "../../src/internal.ts";
import { itemTool } from "../panels/section.ts";
import { nameOf } from "../player/tapes.ts";
import { count, fileSize } from "../ui/format.ts";
import { type Child, el } from "../ui/index.ts";

export interface FileListActions {
  select(files: readonly number[], isSelected: boolean): void;
  look(file: number): void;
  download(title: number): void;
}

export interface FileList {
  readonly element: HTMLElement;
  /** Ticks the boxes of these files. */
  show(selected: ReadonlySet<number>): void;
}

/** A page with more rows than this is too slow to edit. The command line has no limit. */
const MOST_TITLES_LISTED = 500;
const MOST_FILES_OF_A_TITLE = 300;

/** A tape's files, gathered by title, each with a box to select it. */
export function fileList(tape: Tape, titles: readonly Title[], actions: FileListActions): FileList {
  const boxes: { input: HTMLInputElement; files: readonly number[] }[] = [];
  const box = (label: string, files: readonly number[]): HTMLElement => {
    const input = el("input", {
      type: "checkbox",
      "aria-label": label,
      onchange: () => actions.select(files, input.checked),
    });
    boxes.push({ input, files });
    return el("label", { class: "tick" }, input);
  };
  const fileRow = (index: number, tool?: Child): HTMLElement => {
    const file = tape.files[index]!;
    const detail = [describeFile(file), fileSize(file.length), isReconstruction(file) && "a reconstruction"];
    return el(
      "div",
      { class: "file" },
      box(`Select file ${index + 1}, ${nameOf(file)}`, [index]),
      el("span", { class: "number" }, String(index + 1)),
      el(
        "button",
        { type: "button", class: "item", title: "Look inside", onclick: () => actions.look(index) },
        el("b", {}, nameOf(file)),
        el("small", {}, detail.filter(Boolean).join(" · ")),
      ),
      file.health !== "good" && el("span", { class: `badge ${file.health}` }, file.health),
      tool,
    );
  };
  const more = (n: number, noun: string): Child =>
    n > 0 && el("p", { class: "muted" }, `and ${count(n, `more ${noun}`)}`);

  const cards = titles.slice(0, MOST_TITLES_LISTED).map(({ files }, index) => {
    const name = nameOf(tape.files[files[0]!]!);
    const tool = itemTool(`Download ${name}`, "download", () => actions.download(index));
    if (files.length === 1) return el("li", {}, fileRow(files[0]!, tool));
    const heading = el(
      "div",
      { class: "file heading" },
      box(`Select all of ${name}`, files),
      el("b", {}, name),
      el("small", {}, count(files.length, "file")),
      tool,
    );
    const rows = files.slice(0, MOST_FILES_OF_A_TITLE).map((file) => fileRow(file));
    return el("li", {}, heading, ...rows, more(files.length - rows.length, "file"));
  });
  return {
    element: el(
      "div",
      {},
      el("ul", { class: "titles", "aria-label": "Titles" }, ...cards),
      more(titles.length - cards.length, "title"),
    ),
    show(selected: ReadonlySet<number>): void {
      for (const { input, files } of boxes) {
        input.checked = files.every((file) => selected.has(file));
        input.indeterminate = !input.checked && files.some((file) => selected.has(file));
      }
    },
  };
}
