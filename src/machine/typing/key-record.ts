import { SYSVAR } from "../../basic-rom/index.ts";
import type { Board } from "../../ula/index.ts";
import { type Chord, isShift } from "./layout.ts";

// In KSTATE the ROM follows two keys, each until five scans after it was let go. A slot holds the key's main code,
// two counters and what the key was decoded as.
const SLOTS = [SYSVAR.KSTATE, SYSVAR.KSTATE + 4];
const FREE = 0x80;
const DECODED = 3;
const MAIN_CODES: Readonly<Record<string, number>> = { ENTER: 0x0d, SPACE: 0x20 };
const BOTH_SHIFTS = 0x0e;

/** What the ROM made of a chord, if it is following that key. */
export function registeredAs(board: Board, chord: Chord): number | undefined {
  const key = chord.find((candidate) => !isShift(candidate));
  const code = key ? (MAIN_CODES[key] ?? key.toUpperCase().charCodeAt(0)) : BOTH_SHIFTS;
  const slot = SLOTS.find((address) => board.peek(address) === code);
  return slot === undefined ? undefined : board.peek(slot + DECODED);
}

export function isRegistered(board: Board, chord: Chord): boolean {
  return registeredAs(board, chord) !== undefined;
}

/** Would the ROM's next scan take this as a new key? */
export function wouldRegister(board: Board, chord: Chord): boolean {
  return !isRegistered(board, chord) && SLOTS.some((address) => board.peek(address) & FREE);
}
