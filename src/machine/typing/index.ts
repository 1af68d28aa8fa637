export { keyLegends, type Legend } from "./layout.ts";
export type { Cursor } from "./listener.ts";
export type { FingerKey, TypingInput, TypistState } from "./state.ts";
export { Typist } from "./typist.ts";
