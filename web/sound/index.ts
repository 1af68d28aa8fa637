export { SoundOutput } from "./output.ts";
