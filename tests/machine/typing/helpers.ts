import { readLines, SYSVAR } from "../../../src/basic-rom/index.ts";
import { Machine } from "../../../src/machine/index.ts";

const machines = new Map();

/** A machine that has just booted. Runs this short do not repay translation, so one model stands for all in that. */
export async function booted(model = "48") {
  if (!machines.has(model)) {
    const machine = await Machine.create(model, { translate: model === "48" });
    machine.boot();
    machines.set(model, { machine, state: machine.capture() });
  }
  const { machine, state } = machines.get(model);
  machine.restore(state);
  return machine;
}

export function runUntil(machine, isDone, limit = 30_000) {
  for (let frames = 0; !isDone(); frames++) {
    if (frames > limit) throw new Error(`Still waiting after ${limit} frames:\n${machine.screen.text()}`);
    machine.runFrames(1);
  }
}

export function type(machine, text) {
  machine.type(text);
  runUntil(machine, () => machine.typist.settled);
}

export function press(machine, chord) {
  machine.press(chord);
  runUntil(machine, () => machine.typist.settled);
}

/** Taps each character: down for `hold` frames, and `gap` frames before the next. */
export function tap(machine, text, hold = 0, gap = 1) {
  for (const character of text) {
    machine.apply({ kind: "key-down", id: character, key: { text: character } });
    machine.runFrames(hold);
    machine.apply({ kind: "key-up", id: character });
    machine.runFrames(gap);
  }
  runUntil(machine, () => machine.typist.settled);
}

/** The bytes of the line in the one-line editor. */
export function editLine({ board }) {
  const start = board.peekWord(SYSVAR.E_LINE);
  return [...board.read(start, board.peekWord(SYSVAR.WORKSP) - start - 2)];
}

export const programLines = (machine) => readLines(machine.program().program).lines;

/** Bytes from codes and ASCII text. */
export const bytes = (...parts) =>
  parts.flatMap((part) => (typeof part === "number" ? [part] : Array.from(part, (letter) => letter.charCodeAt(0))));

export const topLine = (machine) => machine.screen.lines()[0].trim();
