import { button, type Child, el } from "./dom.ts";

/** Shows a modal dialog in the same tree as `within`, and removes it when it closes. */
export function showDialog(within: Element, title: string, ...content: Child[]): HTMLDialogElement {
  const close = button({ label: "Close", icon: "close", iconOnly: true, kind: "quiet", onclick: () => dialog.close() });
  const dialog = el(
    "dialog",
    { "aria-label": title, closedby: "any", onclose: () => dialog.remove() },
    el("div", { class: "dialog-head" }, el("h2", {}, title), close),
    el("div", { class: "dialog-body" }, ...content),
  );
  within.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Asks for one of several things. Resolves to its index, or to undefined if the dialog is closed. */
export function choose(
  within: Element,
  title: string,
  choices: readonly { name: string; detail?: string }[],
  signal?: AbortSignal,
): Promise<number | undefined> {
  return new Promise((resolve) => {
    const rows = choices.map(({ name, detail }, index) => {
      const onclick = (): void => {
        resolve(index);
        dialog.close();
      };
      const choice = el(
        "button",
        { type: "button", class: "item", onclick },
        el("b", {}, name),
        detail && el("small", {}, detail),
      );
      return el("li", {}, choice);
    });
    const dialog = showDialog(within, title, el("ul", { class: "items" }, ...rows));
    dialog.addEventListener("close", () => resolve(undefined));
    signal?.addEventListener("abort", () => dialog.close());
  });
}
