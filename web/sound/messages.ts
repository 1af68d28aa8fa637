export const PROCESSOR_NAME = "jszx-sound";

/** The worklet's answer to the message "status", by which its delay can be measured. */
export interface PlayoutStatus {
  /** The longest that a frame's first sample has had to wait since the last answer, in seconds. */
  readonly wait: number;
  readonly underruns: number;
}
