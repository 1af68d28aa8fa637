import type { Machine } from "../../src/index.ts";
import type { ScreenHost } from "../host.ts";
import { typingMode } from "./preferences.ts";

/** How to do things on the keyboard that is in use, in words for the caption. */
export interface KeyAdvice {
  /** A first thing to try at BASIC's prompt, to go after "or". */
  readonly firstCommand: string;
  /** For a machine that does not have the focus from the start. */
  readonly gettingKeys: string;
  readonly breakKey: string;
  readonly deleteKey: string;
}

let isOnScreen = matchMedia("(pointer: coarse)").matches;

/** Tells which keyboard a key has just been pressed on. */
export function keyPressedOn(keyboard: "screen" | "computer"): void {
  isOnScreen = keyboard === "screen";
}

export function keyAdvice(host: ScreenHost): KeyAdvice {
  const { model, typist } = host.spectrum.machine;
  const keys = isOnScreen
    ? { gettingKeys: "Touch the screen for its keyboard.", breakKey: "BREAK", deleteKey: "⌫" }
    : { gettingKeys: "Click the screen, then type.", breakKey: "Escape", deleteKey: "Backspace" };
  if (!isOnScreen && typingMode(host) === "natural") {
    return { ...keys, firstCommand: 'type print "hello" and press Enter' };
  }
  const start = isOnScreen ? "use the Spectrum’s keyboard: tap" : "press";
  const spells = (model.basic === "128" || model.basic === "plus3") && typist.cursor !== "K";
  const steps = spells ? "↓ and ENTER for BASIC, then spell PRINT" : "P, which gives PRINT";
  return { ...keys, firstCommand: `${start} ${steps}, then a number and ENTER` };
}

const RED = 2;

/** What to say if an editor is showing a line that it would not take. The ROM keeps no note of that but on the screen. */
export function rejectedLineAdvice(host: ScreenHost): string | undefined {
  const mark = rejectionMark(host.spectrum.machine);
  if (!mark) return undefined;
  const { breakKey, deleteKey } = keyAdvice(host);
  const clears = mark === "flashing ?" && (isOnScreen || typingMode(host) === "natural");
  const otherwise = clears ? ` ${breakKey} gives it up.` : "";
  return `The ${mark} shows where it stopped making sense. Mend it with the arrows and ${deleteKey}.${otherwise}`;
}

function rejectionMark({ typist, screen }: Machine): "flashing ?" | "red cursor" | undefined {
  if (!typist.cursor) return undefined;
  const flashing = screen
    .cells()
    .flat()
    .filter(({ flash }) => flash);
  // The one-line editor's cursor is a letter, and the mark is the last ? to flash. The 128K's cursor is a block.
  const hasLetterCursor = flashing.some(({ char }) => char === typist.cursor);
  if (hasLetterCursor) return flashing.slice(-2).some(({ char }) => char === "?") ? "flashing ?" : undefined;
  return flashing.length === 1 && flashing[0]!.paper === RED ? "red cursor" : undefined;
}
