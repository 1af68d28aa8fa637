import { type IconName, icon } from "./icons.ts";

export type Child = Node | string | false | undefined;
// `never` lets a listener declare the kind of event that it expects.
type Attribute = string | number | boolean | undefined | ((event: never) => void);

/** Makes an element. Strings become text, never markup, so names from tapes are safe. `on…` attributes are listeners. */
export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, Attribute> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value as EventListener);
    else if (typeof value === "boolean" && !name.startsWith("aria-")) element.toggleAttribute(name, value);
    else if (value !== undefined) element.setAttribute(name, String(value));
  }
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

interface ButtonOptions {
  label: string;
  icon?: IconName;
  /** The label is then a tooltip, and the name that screen readers give. */
  iconOnly?: boolean;
  kind?: "primary" | "quiet";
  small?: boolean;
  onclick(event: MouseEvent): void;
}

export function button({ label, icon: name, iconOnly, kind, small, onclick }: ButtonOptions): HTMLButtonElement {
  const classes = ["button", kind, iconOnly && "icon-only", small && "small"].filter(Boolean).join(" ");
  const naming = iconOnly ? { "aria-label": label, title: label } : {};
  return el(
    "button",
    { type: "button", class: classes, ...naming, onclick },
    name && icon(name),
    !iconOnly && el("span", {}, label),
  );
}

const sheets = new Map<string, CSSStyleSheet>();

/** Gives a style sheet to the document or shadow tree that holds the element, once. */
export function addStyles(element: Node, css: string): void {
  const tree = element.getRootNode();
  const root = tree instanceof ShadowRoot ? tree : document;
  let sheet = sheets.get(css);
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    sheets.set(css, sheet);
  }
  if (!root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets.push(sheet);
}
