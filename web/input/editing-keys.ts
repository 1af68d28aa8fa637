import type { FingerKey } from "../../src/index.ts";
import type { ScreenHost } from "../host.ts";
import { el } from "../ui/index.ts";
import { watchPresses } from "./presses.ts";
import { send } from "./send.ts";

/** What each does, and what is printed on it. */
const KEYS: Readonly<Record<string, readonly [key: FingerKey, sign: string]>> = {
  BREAK: [{ text: "\x1b" }, "BREAK"],
  LEFT: [{ keys: ["CAPS", "5"] }, "←"],
  DOWN: [{ keys: ["CAPS", "6"] }, "↓"],
  UP: [{ keys: ["CAPS", "7"] }, "↑"],
  RIGHT: [{ keys: ["CAPS", "8"] }, "→"],
  DELETE: [{ keys: ["CAPS", "0"] }, "⌫"],
};

/** Single keys for what the Spectrum's own keyboard hides behind CAPS SHIFT. */
export function editingKeys(host: ScreenHost): HTMLElement {
  const group = el(
    "div",
    { class: "zx-editing", role: "group", "aria-label": "Editing keys" },
    ...Object.entries(KEYS).map(([name, [, sign]]) =>
      el("button", { type: "button", value: name, "aria-label": name }, sign),
    ),
  );
  watchPresses(group, host, {
    down(id: string, { value }: HTMLButtonElement): void {
      // At the TS2068's K cursor that chord is a keyword, where Backspace still deletes.
      const isBackspace = value === "DELETE" && host.spectrum.machine.typist.cursor === "K";
      send(host, { kind: "key-down", id, key: isBackspace ? { text: "\b" } : KEYS[value]![0] });
    },
    up: (id) => send(host, { kind: "key-up", id }),
  });
  return group;
}
