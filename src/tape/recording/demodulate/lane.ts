import type { RecordingChannel } from "../report.ts";
import type { Passage, Span } from "./passage.ts";

/** One channel, listened to in one way. */
export interface Lane {
  readonly channel: RecordingChannel;
  readonly trust: number;
}

export interface Heard<Kind extends Passage = Passage> extends Span {
  readonly lane: Lane;
  readonly passage: Kind;
}
