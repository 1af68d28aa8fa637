import type { BasicView } from "../../src/index.ts";
import { el } from "../ui/index.ts";
import { keyedRows, setText } from "./view.ts";

type Variable = BasicView["variables"][number];

const LONGEST_VALUE = 300;
const MOST_ELEMENTS = 500;
const FADE_MS = 1500;

function variableRow({ name, elements }: Variable): { element: HTMLElement; update(variable: Variable): void } {
  const value = el("span", { class: "value" });
  const cells = [el("span", { class: "name" }, name), value];
  let last: Variable | undefined;
  const showValue = (variable: Variable): void => {
    const text = variable.value.length > LONGEST_VALUE ? `${variable.value.slice(0, LONGEST_VALUE)}…` : variable.value;
    if (last && last.value !== variable.value) {
      value.animate({ backgroundColor: ["var(--mark)", "transparent"] }, FADE_MS);
    }
    last = variable;
    setText(value, text);
  };
  if (!elements)
    return {
      element: el("li", { class: name.endsWith("$") ? "variable" : "variable number" }, ...cells),
      update: showValue,
    };

  const list = el("ul");
  const showElements = variableRows(list);
  const showIfOpen = (): void => {
    if (!details.open) return;
    const all = last!.elements!();
    const rest = all.length > MOST_ELEMENTS ? [{ name: "…", value: `${all.length - MOST_ELEMENTS} more` }] : [];
    showElements([...all.slice(0, MOST_ELEMENTS), ...rest]);
  };
  const details = el("details", { ontoggle: showIfOpen }, el("summary", { class: "variable" }, ...cells), list);
  return {
    element: el("li", {}, details),
    update(variable: Variable): void {
      showValue(variable);
      showIfOpen();
    },
  };
}

/** Gives the function that shows variables in a list. A value lights up as it changes, and an array opens out. */
export function variableRows(list: HTMLElement): (variables: readonly Variable[]) => void {
  return keyedRows(list, ({ name, elements }) => `${name} ${elements !== undefined}`, variableRow);
}
