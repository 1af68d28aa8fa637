import type { JoystickInput, Key } from "../../src/index.ts";
import type { ScreenHost } from "../host.ts";
import { keyName, ROWS } from "./keycaps.ts";
import { chosen } from "./preferences.ts";

export const KINDS = [
  ["kempston", "Kempston"],
  ["sinclair1", "Sinclair 1 (keys 6 to 0)"],
  ["sinclair2", "Sinclair 2 (keys 1 to 5)"],
  ["cursor", "Cursor (keys 5 to 8, and 0)"],
  ["keys", "Your own keys"],
] as const;

export type JoystickKind = (typeof KINDS)[number][0];
type Wiring = Readonly<Record<JoystickInput, Key>>;

/** The interfaces are wired across the number keys. The last row is what many games use, until the user changes it. */
export const WIRING: Readonly<Record<Exclude<JoystickKind, "kempston">, Wiring>> = {
  sinclair1: { left: "6", right: "7", down: "8", up: "9", fire: "0" },
  sinclair2: { left: "1", right: "2", down: "3", up: "4", fire: "5" },
  cursor: { left: "5", down: "6", up: "7", right: "8", fire: "0" },
  keys: { up: "q", down: "a", left: "o", right: "p", fire: "m" },
};

/** The buttons besides fire, by their names on a gamepad, with what each does until the user changes it. */
const USUAL_ACTIONS = { B: "fire", X: "fire", Y: "fire", Select: "SPACE", Start: "ENTER" } as const;

export type Button = keyof typeof USUAL_ACTIONS;
export type Action = Key | JoystickInput;
/** A direction, fire, or one of the other buttons. */
export type Control = JoystickInput | Button;
export const BUTTONS: readonly Button[] = Object.keys(USUAL_ACTIONS) as Button[];

export const KEYS = ROWS.flat()
  .sort((one, other) => one.length - other.length || one.localeCompare(other))
  .map((key) => [key, keyName(key)] as const);
// Up is often a game's jump, which is easier on a button.
export const ACTIONS: readonly (readonly [Action, string])[] = [["fire", "Fire"], ["up", "Up"], ...KEYS];
export const settingOf = (control: Control): string => `joystick.${control}`;

export const joystickKind = (host: ScreenHost): JoystickKind => chosen(host, "joystick", KINDS);

export function isStickInput(action: Action | Control): action is JoystickInput {
  return Object.hasOwn(WIRING.keys, action);
}

export function actionOf(host: ScreenHost, control: Control): Action {
  return isStickInput(control) ? control : chosen(host, settingOf(control), ACTIONS, USUAL_ACTIONS[control]);
}

/** The key that a joystick which is wired to the keyboard presses. */
export function wiredKey(host: ScreenHost, kind: keyof typeof WIRING, input: JoystickInput): Key {
  return kind === "keys" ? chosen(host, settingOf(input), KEYS, WIRING.keys[input]) : WIRING[kind][input];
}
