export const PROCESSOR_NAME = "jszx-sound";

/** What the worklet tells the page, about twice a second. */
export interface PlayoutStatus {
  /** The longest that a frame's first sample has lately had to wait, in seconds. */
  readonly wait: number;
  readonly underruns: number;
}
