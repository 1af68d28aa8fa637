/** The key matrix: one row for each address line from A8 up, and in each row data bit 0 first. */
export const KEY_ROWS = [
  ["CAPS", "z", "x", "c", "v"],
  ["a", "s", "d", "f", "g"],
  ["q", "w", "e", "r", "t"],
  ["1", "2", "3", "4", "5"],
  ["0", "9", "8", "7", "6"],
  ["p", "o", "i", "u", "y"],
  ["ENTER", "l", "k", "j", "h"],
  ["SPACE", "SYMBOL", "m", "n", "b"],
] as const;

export type Key = (typeof KEY_ROWS)[number][number];

export type JoystickInput = "up" | "down" | "left" | "right" | "fire";
