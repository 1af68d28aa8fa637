export { identifyAudio, isAudioFormat } from "./audio/identify-audio.ts";
export { decodePulses, findRecords, type PulseOptions, type PulseRecord } from "./decode-pulses.ts";
export { type Recording, readRecording, readRecordingSync } from "./read-recording.ts";
export type * from "./report.ts";
