import { expect, it } from "vitest";
import { CharacterReader, keyByPosition } from "../../../web/input/translate.ts";

const press = (key, code, held = "") => ({
  key,
  code,
  shiftKey: held.includes("shift"),
  ctrlKey: held.includes("ctrl"),
  altKey: held.includes("alt"),
  metaKey: held.includes("meta"),
});

function typed(presses, onMac = false) {
  const reader = new CharacterReader(onMac);
  return presses.map((one) => reader.read(one)?.text ?? "").join("");
}

it.each([
  ["French A, which is where Q is", [press("a", "KeyQ")], "a"],
  ["German Shift+2", [press("Shift", "ShiftLeft", "shift"), press('"', "Digit2", "shift")], '"'],
  ["German AltGr+Q on Windows", [press("@", "KeyQ", "ctrl alt")], "@"],
  ["Russian letters", [press("к", "KeyR"), press("Г", "KeyU", "shift")], "rU"],
  ["a US-International quote before a vowel", [press("Dead", "Quote", "shift"), press("ä", "KeyA")], '"a'],
  ["the same before a consonant", [press("Dead", "Quote", "shift"), press("h", "KeyH")], '"h'],
  ["the same before a space", [press("Dead", "Quote", "shift"), press('"', "Space")], '"'],
  ["a German circumflex before a digit", [press("Dead", "Backquote"), press("2", "Digit2")], "^2"],
])("natural typing reads %s", (_, presses, text) => {
  expect(typed(presses)).toBe(text);
});

it("Option types characters on a Mac, and Alt makes shortcuts elsewhere", () => {
  expect(typed([press("#", "Digit3", "alt")], true)).toBe("#");
  expect(typed([press("#", "Digit3", "alt")], false)).toBe("");
});

it.each([
  press("r", "KeyR", "ctrl"),
  press("+", "Equal", "ctrl shift"),
  press("v", "KeyV", "meta"),
  press("d", "KeyD", "alt"),
  press("ArrowLeft", "ArrowLeft", "alt"),
  press("F5", "F5"),
  press("Tab", "Tab"),
])("$key with its modifiers is left to the browser in both modes", (shortcut) => {
  expect(new CharacterReader(false).read(shortcut)).toBeUndefined();
  expect(keyByPosition(shortcut, false)).toBeUndefined();
});

it("authentic mode goes by position, with a shift on each side", () => {
  const keys = [press("a", "KeyQ"), press("Shift", "ShiftLeft", "shift"), press("Shift", "ShiftRight", "shift")];
  expect(keys.map((one) => keyByPosition(one, false).keys)).toEqual([["q"], ["CAPS"], ["SYMBOL"]]);
});
