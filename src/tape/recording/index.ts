export { decodePulses, findRecords, type PulseOptions, type PulseRecord } from "./decode-pulses.ts";
export { readRecording, readRecordingSync } from "./read-recording.ts";
export type * from "./recording.ts";
