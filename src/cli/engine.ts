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
