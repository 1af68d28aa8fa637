import { type BasicPlace, findReport, inspectBasic } from "../../src/index.ts";
import { section } from "../panels/section.ts";
import { toggle } from "../ui/fields.ts";
import { button, el } from "../ui/index.ts";
import { BasicListing } from "./basic-listing.ts";
import { variableRows } from "./basic-variables.ts";
import type { Inspector } from "./inspector.ts";
import { keyedRows, setText, type View } from "./view.ts";

type Placed = BasicPlace & { readonly text: string };

/** A subroutine that calls itself for ever makes thousands. */
const MOST_CALLS = 100;

/** The BASIC program as it runs: its listing, variables, loops and subroutines. */
export function basicView(inspector: Inspector): View {
  const listing = new BasicListing(inspector);

  /** A list of things that each lead to a line of the listing. */
  const places = (label: string, none: string): [HTMLElement, (items: readonly Placed[]) => void] => {
    const list = el("ul", { class: "places", "aria-label": label, "data-none": none });
    const row = ({ line, statement }: Placed): { element: HTMLElement; update(item: Placed): void } => {
      const text = el("span");
      const where = line === 0 ? "a command" : `${line}:${statement}`;
      const link = el("button", { type: "button", class: "place", onclick: () => listing.reveal(line) }, where);
      return { element: el("li", {}, text, link), update: (item) => setText(text, item.text) };
    };
    return [section(label, list), keyedRows(list, (item, index) => `${index} ${item.line} ${item.statement}`, row)];
  };
  const [loops, showLoops] = places("FOR loops", "None");
  const [calls, showCalls] = places("GO SUB stack", "Empty");
  const variables = el("ul", { class: "variables", "aria-label": "Variables", "data-none": "None" });
  const showVariables = variableRows(variables);
  const damage = el(
    "p",
    { class: "problem" },
    "The rest of the variables cannot be read: something has written over them.",
  );
  const report = el("button", {
    type: "button",
    class: "report",
    onclick: () => listing.reveal(inspector.machine.report?.line ?? 0),
  });

  const tools = el(
    "div",
    { class: "row tools" },
    button({ label: "Step", icon: "step-into", small: true, onclick: () => inspector.step("statement") }),
    button({ label: "Step back", icon: "step-back", small: true, onclick: () => inspector.stepBack("statement") }),
    el("span", { class: "muted hint" }, "Click a line's number to stop there."),
    el(
      "label",
      { class: "row" },
      "Heat map",
      toggle(false, (isOn) => inspector.measureHeat(isOn)),
    ),
  );
  const state = el("div", { class: "columns" }, section("Variables", variables, damage), el("div", {}, loops, calls));
  const body = el("div", { class: "basic-body" }, tools, report, listing.element, state);
  const gone = el("p", { class: "muted" }, "BASIC is not in charge of memory just now. Machine code shows what is.");

  const update = (): void => {
    const { machine } = inspector;
    const basic = inspectBasic(machine);
    body.hidden = !basic;
    gone.hidden = !body.hidden;
    if (!basic) return;
    const said = machine.report?.line ? machine.report : undefined;
    report.hidden = !said;
    report.classList.toggle("fault", said?.isError === true);
    if (said) setText(report, `${said.text}. ${findReport(said.text)?.explanation ?? ""}`);
    listing.update(basic);
    showVariables(basic.variables);
    damage.hidden = !basic.damaged;
    showLoops(
      basic.loops.map((loop) => {
        const step = loop.step === "1" ? "" : ` STEP ${loop.step}`;
        return { ...loop, text: `${loop.name} = ${loop.value} TO ${loop.limit}${step}` };
      }),
    );
    showCalls(basic.calls.slice(0, MOST_CALLS).map((call) => ({ ...call, text: "Called from" })));
  };
  return { element: el("div", { class: "view" }, gone, body), update };
}
