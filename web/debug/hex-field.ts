import { hex } from "../../src/index.ts";
import { messageOf } from "../ui/format.ts";
import { el } from "../ui/index.ts";
import { readHex } from "./notation.ts";

export interface HexField {
  readonly element: HTMLInputElement;
  /** It is coloured if the value differs from that at the `moment` before. With no moment, it is not. */
  show(value: number, moment: string | undefined): void;
}

/** A byte or a word that can be typed over. What does not fit is put back as it was, and `refuse` is told why. */
export function hexField(
  label: string,
  digits: 2 | 4,
  write: (value: number) => void,
  refuse: (why: string) => void,
): HexField {
  let shown = 0;
  let shownAt: string | undefined;
  let isEditing = false;
  const element = el("input", {
    class: "hex",
    style: `--digits: ${digits}`,
    spellcheck: "false",
    autocapitalize: "off",
    "aria-label": label,
    onfocus: () => element.select(),
    oninput: () => {
      isEditing = true;
      refuse("");
    },
    onblur: () => finish(),
    onkeydown: ({ key }: KeyboardEvent) => {
      if (key === "Escape") isEditing = false;
      if (key !== "Escape" && key !== "Enter") return;
      finish();
      element.select();
    },
  });
  function finish(): void {
    const text = isEditing ? element.value.trim() : "";
    isEditing = false;
    element.value = hex(shown, digits);
    try {
      if (text !== "") write(readHex(text, digits));
    } catch (error) {
      refuse(messageOf(error));
    }
  }
  return {
    element,
    show(value: number, moment: string | undefined): void {
      if (moment !== shownAt) element.classList.toggle("changed", Boolean(moment && shownAt) && value !== shown);
      shownAt = moment;
      shown = value;
      const text = hex(value, digits);
      if (isEditing || element.value === text) return;
      element.value = text;
      if (element === document.activeElement) element.select();
    },
  };
}
