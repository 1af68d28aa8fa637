import { CODE, decodeText, fromUnicode, SYSVAR, TOKEN } from "../../basic-rom/index.ts";
import { JszxError } from "../../errors.ts";
import type { Board } from "../../ula/index.ts";
import { BREAK, type Chord, DELETE, DOWN, EDIT, ENTER, keyingOf, LEFT, RIGHT, UP } from "./layout.ts";
import { distanceToBasic, FLAGS, isEditor, isOnWayToMenu, type Listener } from "./listener.ts";
import { CommandLine } from "./spelling.ts";
import { BACKSPACE, ESCAPE, type Step, type TypistState } from "./state.ts";

const FLAGX_INPUT_LINE = 0x80;
const CONTROLS: Readonly<Record<string, Step>> = { "\n": ENTER, [BACKSPACE]: "erase", [ESCAPE]: BREAK };
const isControl = (character: string): boolean => Object.hasOwn(CONTROLS, character);

/** Text with one kind of line ending, all of which can be typed. */
export function typable(text: string): string {
  const plain = text.replace(/\r\n?/g, "\n").replace(/[\u200b\ufeff]/g, "");
  for (const character of plain) {
    if (isControl(character) || fromUnicode(character) !== undefined) continue;
    const codePoint = character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0");
    throw new JszxError(`The Spectrum has no character ${JSON.stringify(character)} (U+${codePoint}). Leave it out.`);
  }
  return plain;
}

function stepFor(character: string): Step {
  return CONTROLS[character] ?? fromUnicode(character)!;
}

/** The one chord that gives this text to a program, if there is one. */
export function chordFor(text: string): Chord | undefined {
  const step = text.length === 1 ? stepFor(text) : undefined;
  if (typeof step !== "number") return step === "erase" ? DELETE : step;
  const { chords } = keyingOf(step)!;
  return chords.length === 1 ? chords[0] : undefined;
}

/** The steps for the start of some text, and how many of its characters they cover. */
type Reading = [steps: Step[], length: number];

function readCommand(text: string, board: Board, state: TypistState): Reading {
  const line = new CommandLine(board);
  if (text[0] === "\n" || text[0] === ESCAPE) {
    state.draft = null;
    return [text[0] === ESCAPE ? line.clear() : line.finish(), 1];
  }
  state.draft = line.resume(state.draft);
  if (text[0] === BACKSPACE) return [line.backspace(state.draft), 1];
  let length = 0;
  while (length < text.length && !isControl(text[length]!)) length++;
  return [line.retype(state.draft, state.draft.typed + text.slice(0, length)), length];
}

function readText(text: string, listener: Listener | undefined, board: Board, state: TypistState): Reading {
  const character = text[0]!;
  const step = stepFor(character);
  // With the E or G cursor, someone has asked for what a key gives in that mode.
  if (listener === "command" && (isControl(character) || board.peek(SYSVAR.MODE) === 0)) {
    return readCommand(text, board, state);
  }
  if (listener === "command") return [[...keyingOf(step as number)!.chords], 1];
  if (character === ESCAPE && listener === "input") {
    // INPUT ignores BREAK. The ways out are STOP as the answer or, for INPUT LINE, the cursor down key.
    return [board.peek(SYSVAR.FLAGX) & FLAGX_INPUT_LINE ? [DOWN] : [EDIT, TOKEN.STOP, ENTER], 1];
  }
  if (character === ESCAPE && (listener === "editor" || listener === "menu")) return [[], 1];
  if (listener === "editor" && !isControl(character) && isOnWayToMenu(board)) return [[stepFor(" ")], 0];
  if (listener === "menu" && !isControl(character)) {
    const distance = distanceToBasic(board);
    return [[...Array.from({ length: Math.abs(distance) }, () => (distance > 0 ? DOWN : UP)), ENTER], 0];
  }
  // The 128K's editor takes no keyword keys, such as the one that ≤ or π stands for.
  if (listener === "editor" && typeof step === "number" && step >= TOKEN.RND) {
    return [Array.from(decodeText([step]), stepFor), 1];
  }
  return [[step], 1];
}

/** The chords for a code. At the wrong cursor, something that changes it goes first and is then taken out. */
function stepsForCode(code: number, listener: Listener | undefined, board: Board): Step[] {
  const { chords, cursor } = keyingOf(code)!;
  const isK = !(board.peek(SYSVAR.FLAGS) & FLAGS.lMode);
  if (listener !== "command" || cursor === undefined || (cursor === "K") === isK) return [...chords];
  return [isK ? CODE.quote : TOKEN.THEN, ...chords, LEFT, "erase", RIGHT];
}

/** Moves work from the queue to the plan until the plan starts with something to press, and returns that. */
export function nextStep(
  state: TypistState,
  listener: Listener | undefined,
  board: Board,
): Chord | "erase" | undefined {
  for (;;) {
    const step = state.plan[0];
    if (typeof step === "number") {
      state.plan.splice(0, 1, ...stepsForCode(step, listener, board));
      continue;
    }
    const entry = state.queue[0];
    if (step !== undefined || entry === undefined) return step;
    state.finger = entry.finger;
    if (typeof entry.what === "string") {
      const [steps, length] = readText(entry.what, listener, board, state);
      state.plan = steps;
      // The ROM's auto-repeat would go behind the back of the spelling.
      if (isEditor(listener)) state.finger = null;
      entry.what = entry.what.slice(length);
      if (entry.what !== "") continue;
    } else state.plan = [entry.what];
    state.queue.shift();
  }
}
