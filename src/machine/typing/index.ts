export { keyLegends, type Legend, parseChord } from "./layout.ts";
export { type Cursor, findListener, isInOwnCode, type Listener } from "./listener.ts";
export { typable } from "./planning.ts";
export type { FingerKey, TypingInput, TypistState } from "./state.ts";
export { Typist } from "./typist.ts";
