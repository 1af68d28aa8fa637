import type { Input } from "../../src/index.ts";
import { findLines } from "../player/tapes.ts";
import type { Session } from "../session/session.ts";
import { isInRom } from "../session/showing.ts";
import type { SessionRecord } from "../storage/records.ts";

type Holds = SessionRecord["holds"];

/** What the user's inputs may put into a machine. Whether keys wrote a program is known when the program changes. */
const INPUTS: Partial<Record<Input["kind"], Holds>> = {
  "key-down": "progress",
  type: "progress",
  press: "progress",
  keys: "progress",
  joystick: "progress",
  device: "progress",
  poke: "progress",
  "load-program": "work",
};

/** Knows what would be lost with the machine on show. */
export class UnsavedWork {
  /** The most that the user may have put into it. */
  done: Holds;
  readonly #session: Session;

  constructor(session: Session) {
    this.#session = session;
    const { player } = session;
    player.follow((machine) => {
      this.done = undefined;
      return [machine.on("input", ({ kind }) => this.#add(INPUTS[kind]))];
    });
    session.on("program", ({ cause }) => {
      if (this.done && cause === "typed" && isInRom(player.machine)) this.#add("work");
    });
  }

  /** "work" is a program that the user wrote or changed, and that is on no tape. "progress" is a place in a program. */
  get holds(): Holds {
    const { player, tape, ownTape, showing } = this.#session;
    const { machine } = player;
    if (!this.done) return undefined;
    const lines = machine.program()?.program;
    const isOn = (each: typeof tape): boolean => !!each && !!lines && findLines(each, lines) >= 0;
    const isTheirs = this.done === "work" || (showing.program === undefined && !showing.isSnapshot);
    if (lines?.length && isTheirs && !isOn(tape) && !isOn(ownTape)) return "work";
    const isIdle = lines && isInRom(machine) && (lines.length === 0 || machine.report?.code === "0");
    return isIdle && !showing.isSnapshot ? undefined : "progress";
  }

  #add(holds: Holds): void {
    if (this.done !== "work") this.done = holds ?? this.done;
  }
}
