import { section } from "../panels/section.ts";
import { button, el } from "../ui/index.ts";
import { breakpointsView } from "./breakpoints.ts";
import { disassemblyView } from "./disassembly.ts";
import type { Inspector } from "./inspector.ts";
import { memoryView } from "./memory.ts";
import { pokeForm } from "./pokes.ts";
import { registersView } from "./registers.ts";
import { symbolsView } from "./symbols.ts";
import type { View } from "./view.ts";

/** The machine at the level of the Z80. */
export function codeView(inspector: Inspector): View {
  const code = disassemblyView(inspector);
  const registers = registersView(inspector);
  const memory = memoryView(inspector);
  const breakpoints = breakpointsView(inspector);
  const symbols = symbolsView(inspector);
  const steps = (["into", "over", "out"] as const).map((kind) =>
    button({ label: `Step ${kind}`, icon: `step-${kind}`, small: true, onclick: () => inspector.step(kind) }),
  );
  const back = button({
    label: "Step back",
    icon: "step-back",
    small: true,
    onclick: () => inspector.stepBack("instruction"),
  });
  const element = el(
    "div",
    { class: "view" },
    el("div", { class: "row tools" }, ...steps, back),
    el("div", { class: "processor" }, code.element, registers.element),
    section("Memory", memory.element),
    section("Breakpoints", breakpoints.element),
    section("Symbols", symbols.element),
    section("POKEs, in decimal as in BASIC", pokeForm(inspector.host)),
  );
  const update = (): void => {
    for (const view of [code, registers, memory, breakpoints, symbols]) view.update();
  };
  return { element, update };
}
