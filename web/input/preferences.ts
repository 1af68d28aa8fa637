import type { ScreenHost } from "../host.ts";
import { field, menu, toggle } from "../ui/fields.ts";

const MODES = [
  ["natural", "Natural"],
  ["authentic", "Authentic"],
] as const;

const JOYSTICKS = [
  ["kempston", "Kempston"],
  ["sinclair1", "Sinclair 1 (keys 6 to 0)"],
  ["sinclair2", "Sinclair 2 (keys 1 to 5)"],
  ["cursor", "Cursor (keys 5 to 8, and 0)"],
] as const;

export type TypingMode = (typeof MODES)[number][0];
export type JoystickKind = (typeof JOYSTICKS)[number][0];

/** A stored value that is not one of the choices counts as the first. */
function chosen<Value extends string>(
  host: ScreenHost,
  key: string,
  choices: readonly (readonly [Value, string])[],
): Value {
  const stored = host.setting<string>(key, "");
  return (choices.find(([value]) => value === stored) ?? choices[0]!)[0];
}

export const typingMode = (host: ScreenHost): TypingMode => chosen(host, "typing", MODES);
export const joystickKind = (host: ScreenHost): JoystickKind => chosen(host, "joystick", JOYSTICKS);
export const arrowsAreJoystick = (host: ScreenHost): boolean => host.setting<boolean>("arrowsAreJoystick", false);

export function preferenceFields(host: ScreenHost): HTMLElement[] {
  return [
    field(
      "Typing",
      "Natural: spell keywords out, on any layout. Authentic: keys by position; left Shift is CAPS SHIFT, right Shift is SYMBOL SHIFT.",
      menu(MODES, typingMode(host), (mode) => host.setSetting("typing", mode)),
    ),
    field(
      "Joystick",
      "What a gamepad acts as. Choose the same in the game's menu.",
      menu(JOYSTICKS, joystickKind(host), (kind) => host.setSetting("joystick", kind)),
    ),
    field(
      "Arrow keys are the joystick",
      "Left Alt or right Ctrl fires.",
      toggle(arrowsAreJoystick(host), (on) => host.setSetting("arrowsAreJoystick", on)),
    ),
  ];
}
