import { expect, it } from "vitest";
import { DeadKeys } from "../../../web/input/dead-keys.ts";
import { CharacterReader, keyByPosition } from "../../../web/input/translate.ts";

const press = (key, code, held = "") => ({
  key,
  code,
  shiftKey: held.includes("shift"),
  ctrlKey: held.includes("ctrl"),
  altKey: held.includes("alt"),
  metaKey: held.includes("meta"),
});

function typed(presses, onMac = false, language = "en") {
  const reader = new CharacterReader(onMac, new DeadKeys(language));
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

const dead = (code, held) => press("Dead", code, held);
const space = press(" ", "Space");

// The places are those of the layouts in xkeyboard-config.
it.each([
  ["US-International ` after a semicolon", "en", [press(";", "Semicolon"), dead("Backquote"), space], ";`"],
  ["US-International ` and a, combined", "en", [dead("Backquote"), press("à", "KeyA")], "`a"],
  ["US-International ^", "en", [dead("Digit6", "shift"), press("2", "Digit2")], "^2"],
  ["a closing quote before Enter", "en", [dead("Quote", "shift"), press("Enter", "Enter")], '"\n'],
  ["two quotes", "en", [dead("Quote", "shift"), dead("Quote", "shift"), press("Enter", "Enter")], '""\n'],
  ["two quotes, as Windows gives them", "en", [dead("Quote", "shift"), press('""', "Quote", "shift")], '""'],
  ["a quote that is taken back", "en", [dead("Quote"), press("Backspace", "Backspace"), press("a", "KeyA")], "a"],
  ["Portuguese ~", "pt-PT", [dead("Backslash"), space], "~"],
  ["Portuguese ^", "pt-PT", [dead("Backslash", "shift"), press("2", "Digit2")], "^2"],
  ["Brazilian ^", "pt-BR", [dead("Quote", "shift"), press("2", "Digit2")], "^2"],
  ["Brazilian ^, known by its ç", "en", [press("ç", "Semicolon"), dead("Quote", "shift"), space], "ç^"],
  ["US-International in Brazil", "pt-BR", [press(";", "Semicolon"), dead("Quote", "shift"), space], ';"'],
  ["German ´", "de", [dead("Equal"), space], "'"],
  ["German ´, as Windows gives it", "de", [dead("Equal"), press("´", "Space")], "'"],
  ["German ^2, as Firefox on Windows gives it", "de", [dead("Backquote"), press("^2", "Digit2")], "^2"],
  ["German ^ pressed twice", "de", [dead("Backquote"), dead("Backquote"), press("2", "Digit2")], "^2"],
  ["a dead key of no known layout, which is left out", "en", [dead("KeyX"), press("t", "KeyT")], "t"],
])("dead keys: %s", (_, language, presses, text) => {
  expect(typed(presses, false, language)).toBe(text);
});

it("F2 is EDIT in both modes", () => {
  expect(new CharacterReader(false).read(press("F2", "F2")).keys).toEqual(["CAPS", "1"]);
  expect(keyByPosition(press("F2", "F2"), false).keys).toEqual(["CAPS", "1"]);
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
