export { SoundRenderer } from "./renderer.ts";
export { MOST_WAV_BYTES, pcmBytes, WavRecorder, wavHeader } from "./wav-recorder.ts";
