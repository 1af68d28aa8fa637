import { highByte, type Journal, type JournalPage, lowPart } from "../z80/index.ts";
import type { TapeSignal } from "./inputs.ts";
import { LATCH } from "./layout.ts";

export type WriteVisitor = (device: "fe" | "ay", register: number, value: number, tstate: number) => void;

/** What could be heard in one frame. */
export interface FrameEvents {
  /** How many writes there were to port FE. */
  readonly ulaWrites: number;
  /** The signal that was last set in the frame. */
  readonly tape: TapeSignal | undefined;
  /** In time order. The last may be a few T-states past the frame's end. */
  forEachWrite(visit: WriteVisitor): void;
}

/** The last whole frame, read from the journal. */
export class LastFrame implements FrameEvents {
  ulaReads: number = 0;
  ulaWrites: number = 0;
  tape: TapeSignal | undefined;

  constructor(private readonly journal: Journal) {}

  forEachWrite(visit: WriteVisitor): void {
    forEachWrite(this.journal.previous, visit);
  }
}

export function forEachWrite({ words, length }: JournalPage, visit: WriteVisitor): void {
  const { fe, ay } = LATCH;
  for (let at = 0; at < 2 * length; at += 2) {
    const location = lowPart(words[at]!);
    const written = words[at + 1]!;
    visit(location === fe ? "fe" : "ay", location === fe ? 0 : location - ay, highByte(written), lowPart(written));
  }
}
