export { SoundRenderer } from "./renderer.ts";
export { WavRecorder } from "./wav-recorder.ts";
