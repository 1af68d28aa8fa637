import { SYSVAR } from "../../basic-rom/index.ts";
import type { Board } from "../../ula/index.ts";
import { isRegistered, registeredAs } from "./key-record.ts";
import type { Chord } from "./layout.ts";
import { FLAGS, type Listener } from "./listener.ts";
import type { Poll } from "./polls.ts";
import type { Stroke } from "./state.ts";

// How long a key stays down depends on who is to take it. All times are in frames, and all but the TS2068's DELETE
// are far short of the 35 at which the ROM repeats a key.

/** After BASIC has read a key, other statements may read it for this long: `IF INKEY$="a" OR INKEY$="A"`. */
const AFTER_VALUE = 3;
/** After it has only learnt that there is a key, it needs time to ask which: `PAUSE 0: LET k$=INKEY$`. */
const AFTER_ANY_KEY = 6;
/** Machine code gets a quick human touch, which outlasts a debouncing loop. */
const AFTER_PORT_READ = 3;
/** The ROM never registers a lone shift or two letters at once. */
const LONGEST_UNREGISTERED = 10;
/** REPDEL at its greatest, and two repeats. */
const LONGEST_ERASE = 300;
/** Some programs read LAST_K and never clear it. */
const LONGEST_UNANSWERED = 500;
const LONGEST_UNANSWERED_AGAIN = 25;

/** `presumed`: taken, for all that can be told. `retry`: not taken, and there is now a better way to offer it. */
export type Outcome = "going" | "taken" | "presumed" | "retry";

export function newStroke(keys: Chord, reader: Stroke["reader"]): Stroke {
  return {
    keys,
    reader,
    down: true,
    age: 0,
    endsAt: null,
    readAt: [],
    lastRead: 0,
    eraseBefore: null,
    lastKey: null,
    expectsSilence: false,
  };
}

/** BASIC is about to read the keyboard. Each place in the program sees a key once. */
export function beforePoll(stroke: Stroke, poll: Poll): Outcome {
  if (stroke.reader === "editor") return "taken";
  if (stroke.reader === "unknown") return poll.kind === "last-key" ? "taken" : "retry";
  if (stroke.reader === "break" || stroke.reader === "ports" || poll.kind === "last-key") return "going";
  if (stroke.readAt.includes(poll.place)) return "taken";
  if (poll.kind === "release") {
    stroke.down = false;
    return stroke.endsAt === null ? "going" : "taken";
  }
  stroke.down = true;
  stroke.readAt.push(poll.place);
  stroke.lastRead = stroke.age;
  if (stroke.endsAt !== null || poll.wants(stroke.keys)) {
    stroke.endsAt = stroke.age + (poll.kind === "value" ? AFTER_VALUE : AFTER_ANY_KEY);
  }
  return "going";
}

/** The ROM is about to scan. Machine code that calls it in a loop would reach auto-repeat within one frame. */
export function beforeScan(stroke: Stroke, board: Board): Outcome {
  if (stroke.age > 0 || !isRegistered(board, stroke.keys)) return "going";
  if (stroke.reader === "unknown") stroke.down = false;
  return stroke.reader === "last-key" ? "taken" : "going";
}

/** BASIC tests for BREAK after every statement. */
export function beforeBreakTest(stroke: Stroke): Outcome {
  if (stroke.reader === "break") stroke.endsAt ??= stroke.age + 2;
  // The machine code has ended without taking the key, which BASIC may now throw away.
  return stroke.reader === "unknown" && stroke.age > 0 ? "retry" : "going";
}

/** The key has been left in LAST_K for code that could not be seen waiting. Clearing it is the answer. */
function offerOutcome(stroke: Stroke, board: Board, isHeard: boolean): Outcome {
  if (stroke.lastKey === null) {
    if (!isRegistered(board, stroke.keys) && stroke.age < LONGEST_UNREGISTERED) return "going";
    stroke.down = false;
    // Not LAST_K itself, which the program may have cleared already.
    stroke.lastKey = registeredAs(board, stroke.keys) ?? -1;
  }
  // A loop that has only just been reached will have thrown away any old key on the way in.
  if (isHeard) return "retry";
  const isAnswered = board.peek(SYSVAR.LAST_K) !== stroke.lastKey || !(board.peek(SYSVAR.FLAGS) & FLAGS.newKey);
  if (isAnswered) return "taken";
  return stroke.age >= (stroke.expectsSilence ? LONGEST_UNANSWERED_AGAIN : LONGEST_UNANSWERED) ? "presumed" : "going";
}

export function afterFrame(stroke: Stroke, board: Board, listener: Listener | undefined, readPorts: boolean): Outcome {
  stroke.age++;
  const isScanned = (): boolean => isRegistered(board, stroke.keys) || stroke.age >= LONGEST_UNREGISTERED;
  const isWaiting = listener !== undefined && listener !== "short-pause";
  switch (stroke.reader) {
    case "editor":
      if (stroke.eraseBefore === null) return isScanned() ? "taken" : "going";
      return board.peekWord(SYSVAR.K_CUR) < stroke.eraseBefore || stroke.age >= LONGEST_ERASE ? "taken" : "going";
    case "unknown":
      return offerOutcome(stroke, board, isWaiting || readPorts);
    case "last-key":
      if (isScanned()) stroke.endsAt ??= stroke.age + AFTER_ANY_KEY;
      break;
    case "poll":
      // The loop has been left before any place in it wanted the key.
      if (stroke.endsAt === null && (isWaiting || readPorts)) return "retry";
      if (stroke.endsAt === null && stroke.age - stroke.lastRead >= AFTER_VALUE) stroke.down = false;
      break;
    case "ports":
    case "break":
      if (readPorts) stroke.endsAt ??= stroke.age + AFTER_PORT_READ;
      else if (isWaiting) return "taken";
      break;
  }
  return stroke.endsAt !== null && stroke.age >= stroke.endsAt ? "taken" : "going";
}
