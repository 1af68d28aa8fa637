import type { Breakpoint } from "../../src/index.ts";
import { itemTool } from "../panels/section.ts";
import { menu } from "../ui/fields.ts";
import { el } from "../ui/index.ts";
import type { Inspector } from "./inspector.ts";
import { readPlace } from "./notation.ts";
import { entry, keyedRows, type View } from "./view.ts";

const KINDS = [
  ["address", "Code at"],
  ["write", "Write to"],
  ["in", "IN from"],
  ["out", "OUT to"],
] as const;

/** The list of breakpoints, and the way to add one. */
export function breakpointsView(inspector: Inspector): View {
  let kind: (typeof KINDS)[number][0] = "address";
  const kinds = menu(KINDS, kind, (chosen) => {
    kind = chosen;
  });
  kinds.ariaLabel = "Kind of breakpoint";
  const add = (text: string): void => {
    const place = readPlace(text, inspector.names);
    inspector.add(kind === "in" || kind === "out" ? { kind, port: place.address } : { kind, ...place });
  };
  const describe = (breakpoint: Breakpoint): string => inspector.describe(breakpoint);
  const list = el("ul", { class: "places", "aria-label": "Breakpoints" });
  const showRows = keyedRows<Breakpoint>(list, describe, (breakpoint) => {
    const text = describe(breakpoint);
    const remove = itemTool(`Remove the breakpoint at ${text}`, "close", () => inspector.toggle(breakpoint));
    return { element: el("li", {}, el("span", {}, `At ${text}`), remove) };
  });
  const form = entry({ label: "Address or port to break at", hint: "8000, CLS or FE", action: "Add" }, add, kinds);
  return { element: el("div", {}, form, list), update: () => showRows(inspector.breakpoints) };
}
