import { el } from "./dom.ts";

export function field(label: string, hint: string | HTMLElement | undefined, control: HTMLElement): HTMLElement {
  const small = typeof hint === "string" ? el("small", {}, hint) : hint;
  return el("label", { class: "field" }, el("span", {}, label, small), control);
}

export function toggle(checked: boolean, onChange: (checked: boolean) => void): HTMLInputElement {
  const input = el("input", { type: "checkbox", role: "switch", checked, onchange: () => onChange(input.checked) });
  return input;
}

export function menu<Value extends string>(
  options: readonly (readonly [value: Value, label: string])[],
  chosen: Value,
  onChange: (value: Value) => void,
): HTMLSelectElement {
  const select = el(
    "select",
    { onchange: () => onChange(select.value as Value) },
    ...options.map(([value, label]) => el("option", { value, selected: value === chosen }, label)),
  );
  return select;
}

/** Asks the browser for one or more files. */
export function pickFiles(onPick: (files: File[]) => void): void {
  const input = el("input", { type: "file", multiple: true, onchange: () => onPick([...(input.files ?? [])]) });
  input.click();
}

/** Asks the browser for a file. */
export function pickFile(onPick: (file: File) => void): void {
  const input = el("input", { type: "file", onchange: () => input.files?.[0] && onPick(input.files[0]) });
  input.click();
}
