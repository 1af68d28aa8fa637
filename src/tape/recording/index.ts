export { hasMp3Within, identifyAudio, isAudioFormat } from "./audio/identify-audio.ts";
export { decodePulses, findRecords, type PulseOptions, type PulseRecord } from "./decode-pulses.ts";
export type * from "./report.ts";
