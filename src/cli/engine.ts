import { setFlagsFromString } from "node:v8";

/** Later versions take the hints unasked, and complain of flags that they have dropped. */
const LAST_V8_WITH_FLAG = 12;

export function tuneEngine(): void {
  // Further compiler threads would take memory, and on a small machine the emulator's own core.
  setFlagsFromString("--wasm-num-compilation-tasks=1");
  // Generated code says which branches are rare.
  if (Number.parseInt(process.versions.v8, 10) <= LAST_V8_WITH_FLAG)
    setFlagsFromString("--experimental-wasm-branch-hinting");
}

/**
 * Translating makes short-lived objects, for which V8 would enlarge its young heap by 14 MB and gain no speed.
 * Call this once our code has been loaded, since bytecode is good only under the flags that it was made with.
 */
export function keepHeapSmall(): void {
  if (Number.parseInt(process.versions.v8, 10) <= LAST_V8_WITH_FLAG) setFlagsFromString("--semi-space-growth-factor=1");
}
