import { frameRate, type Machine } from "../../src/index.ts";
import type { Host } from "../host.ts";
import { messageOf } from "../ui/format.ts";
import { type Child, el } from "../ui/index.ts";

/** A part of a panel, which brings itself up to date when told. */
export interface View {
  readonly element: HTMLElement;
  update(): void;
}

/** While the machine runs, nobody can read faster than this. */
const REFRESH_MS = 200;

export const framesPerSecond = ({ model }: Machine): number => frameRate(model);

/** Calls `update` after every change while paused, and a few times a second while running. */
export function onRefresh(host: Host, update: () => void): void {
  let last = 0;
  host.on("draw", () => {
    if (!host.paused && performance.now() - last < REFRESH_MS) return;
    last = performance.now();
    update();
  });
}

/** Keeps a view up to date whenever it is on show. */
export function keepFresh(host: Host, view: View): void {
  const update = (): void => {
    if (view.element.checkVisibility()) view.update();
  };
  onRefresh(host, update);
  // It has no size while it is hidden, so this is also how it learns of being shown again.
  new ResizeObserver(() => requestAnimationFrame(update)).observe(view.element);
  update();
}

/** Leaves a node alone unless its text differs, so that a selection in it survives. */
export function setText(node: Node, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}

/** Shows a list with one lasting element for each key, so that a click or the focus survives an update. */
export function keyedRows<Item>(
  container: HTMLElement,
  keyOf: (item: Item, index: number) => string,
  create: (item: Item) => { element: HTMLElement; update?(item: Item): void },
): (items: readonly Item[]) => void {
  let rows = new Map<string, ReturnType<typeof create>>();
  return (items: readonly Item[]): void => {
    const next = new Map(items.map((item, index) => [keyOf(item, index), item]));
    for (const [key, { element }] of rows) if (!next.has(key)) element.remove();
    const kept = rows;
    rows = new Map();
    for (const [key, item] of next) {
      const row = kept.get(key) ?? create(item);
      const there = container.children[rows.size] ?? null;
      if (there !== row.element) container.insertBefore(row.element, there);
      row.update?.(item);
      rows.set(key, row);
    }
  };
}

/** A field for one line. `submit` throws if the text is wrong, and the reason is shown under it. */
export function entry(
  { label, hint, action }: { label: string; hint: string; action: string },
  submit: (text: string) => void,
  ...before: Child[]
): HTMLElement {
  const problem = el("p", { class: "problem", role: "alert" });
  const oninput = (): void => setText(problem, "");
  const attributes = { "aria-label": label, placeholder: hint, spellcheck: "false", autocapitalize: "off", oninput };
  const input = el("input", attributes);
  const onsubmit = (event: SubmitEvent): void => {
    event.preventDefault();
    try {
      submit(input.value);
      input.value = "";
      oninput();
    } catch (error) {
      setText(problem, messageOf(error));
    }
  };
  const go = el("button", { class: "button small" }, action);
  return el("form", { class: "ask", onsubmit }, el("div", {}, ...before, input, go), problem);
}
