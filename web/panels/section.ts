import { button, type Child, el, type IconName } from "../ui/index.ts";

export function section(title: string, ...content: Child[]): HTMLElement {
  return el("section", { class: "section" }, el("h2", {}, title), ...content);
}

/** A row that opens something, with small buttons of its own at the end. */
export function item(
  { picture, name, detail, open }: { picture: Element; name: string; detail: string; open(): void },
  ...tools: Child[]
): HTMLElement {
  const opener = el(
    "button",
    { type: "button", class: "item", onclick: open },
    picture,
    el("b", {}, name),
    el("small", {}, detail),
  );
  return el("li", {}, opener, ...tools);
}

export function itemTool(label: string, icon: IconName, onclick: () => void): HTMLElement {
  return button({ label, icon, iconOnly: true, kind: "quiet", small: true, onclick });
}

/** Replaces what a container holds, without dropping the keyboard's focus to the top of the page. */
export function refill(container: HTMLElement, ...content: Child[]): void {
  const controls = (): HTMLElement[] => [...container.querySelectorAll<HTMLElement>("button, select, summary")];
  const focused = controls().indexOf(document.activeElement as HTMLElement);
  container.replaceChildren(...content.filter((child) => child !== false && child !== undefined));
  if (focused >= 0) (controls()[focused] ?? controls().at(-1))?.focus({ preventScroll: true });
}
