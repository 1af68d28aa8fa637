import type { RecordingChannel } from "../report.ts";
import type { Passage, Reading, Span } from "./passage.ts";

/** One channel, listened to in one way. */
export interface Lane {
  readonly channel: RecordingChannel;
  readonly trust: number;
}

export interface Heard extends Span {
  readonly lane: Lane;
  readonly passage: Passage;
}

/** One block, as it was read in one take of a side. */
export interface TakenBlock {
  readonly take: number;
  readonly lane: Lane;
  readonly reading: Reading;
  /** Whether its checksum is right and none of its bits is in doubt. */
  readonly settled: boolean;
}
