// The controls for the preferences of this folder. They are loaded with the dialogs that show them.
import type { JoystickInput } from "../../src/index.ts";
import type { ScreenHost } from "../host.ts";
import { field, menu, toggle } from "../ui/fields.ts";
import { el } from "../ui/index.ts";
import {
  ACTIONS,
  type Action,
  actionOf,
  BUTTONS,
  type Control,
  joystickKind,
  KEYS,
  KINDS,
  settingOf,
  WIRING,
  wiredKey,
} from "./joystick-map.ts";
import { arrowsAreJoystick, MODES, typingMode } from "./preferences.ts";

export function keyboardFields(host: ScreenHost): HTMLElement[] {
  return [
    field(
      "Typing",
      "Natural: spell keywords out, on any layout. Authentic: keys by position; left Shift is CAPS SHIFT, right Shift is SYMBOL SHIFT.",
      menu(MODES, typingMode(host), (mode) => host.setSetting("typing", mode)),
    ),
    field(
      "Arrow keys are the joystick",
      "Left Alt or right Ctrl fires. BASIC and the 128K’s menu still get the arrows.",
      toggle(arrowsAreJoystick(host), (on) => host.setSetting("arrowsAreJoystick", on)),
    ),
  ];
}

/** The choice of joystick, and of the key for each direction and button. */
export function joystickFields(host: ScreenHost): HTMLElement[] {
  const set = (key: string, value: string): void => {
    host.setSetting(key, value);
    directions.hidden = joystickKind(host) !== "keys";
  };
  const choice = (control: Control, choices: typeof ACTIONS, now: Action): HTMLElement =>
    el(
      "label",
      {},
      el("span", {}, control),
      menu(choices, now, (action) => set(settingOf(control), action)),
    );
  const group = (label: string, choices: HTMLElement[]): HTMLElement =>
    el("fieldset", { class: "key-map" }, el("legend", {}, label), ...choices);
  const directions = group(
    "The joystick’s keys",
    (Object.keys(WIRING.keys) as JoystickInput[]).map((input) => choice(input, KEYS, wiredKey(host, "keys", input))),
  );
  directions.hidden = joystickKind(host) !== "keys";
  return [
    field(
      "Joystick",
      "What a gamepad or the touch joystick acts as. Choose the same in the game’s menu.",
      menu(KINDS, joystickKind(host), (kind) => set("joystick", kind)),
    ),
    directions,
    group(
      "A gamepad’s other buttons. The touch joystick shows those that do not fire.",
      BUTTONS.map((button) => choice(button, ACTIONS, actionOf(host, button))),
    ),
  ];
}
