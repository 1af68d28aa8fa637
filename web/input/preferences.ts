import type { ScreenHost } from "../host.ts";

export const MODES = [
  ["natural", "Natural"],
  ["authentic", "Authentic"],
] as const;

export type TypingMode = (typeof MODES)[number][0];

/** A stored value that is not one of the choices counts as `usual`. */
export function chosen<Value extends string>(
  host: ScreenHost,
  key: string,
  choices: readonly (readonly [Value, string])[],
  usual: Value = choices[0]![0],
): Value {
  const stored = host.setting<string>(key, "");
  return choices.find(([value]) => value === stored)?.[0] ?? usual;
}

export const typingMode = (host: ScreenHost): TypingMode => chosen(host, "typing", MODES);
export const arrowsAreJoystick = (host: ScreenHost): boolean => host.setting<boolean>("arrowsAreJoystick", false);
