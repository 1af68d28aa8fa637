import { setFlagsFromString } from "node:v8";

/** Later versions take branch hints unasked, and complain of flags that they have dropped. */
const KNOWS_FLAGS: boolean = Number.parseInt(process.versions.v8, 10) <= 12;

export function tuneEngine(): void {
  // Further compiler threads would take memory, and on a small machine the emulator's own core.
  setFlagsFromString("--wasm-num-compilation-tasks=1");
  // Generated code says which branches are rare.
  if (KNOWS_FLAGS) setFlagsFromString("--experimental-wasm-branch-hinting");
}

/**
 * Translating makes short-lived objects, for which V8 would enlarge its young heap by 14 MB and gain no speed.
 * Bytecode is good only under the flags that it was made with. So this is called once our code has been loaded, and
 * does nothing while the build makes that bytecode.
 */
export function keepHeapSmall(): void {
  if (KNOWS_FLAGS && !process.env.JSZX_WRITE_CODE_CACHE) setFlagsFromString("--semi-space-growth-factor=1");
}
