import { setFlagsFromString } from "node:v8";

/** Later versions take branch hints unasked, and complain of flags that they have dropped. */
const KNOWS_FLAGS: boolean = Number.parseInt(process.versions.v8, 10) <= 12;

export function tuneEngine(): void {
  // Node does not exit until the interpreter has been optimised, which two threads do in the time of its largest function.
  setFlagsFromString("--wasm-num-compilation-tasks=2");
  // Generated code says which branches are rare.
  if (KNOWS_FLAGS) setFlagsFromString("--experimental-wasm-branch-hinting");
}

/**
 * Prepares for translating. Bytecode is good only under the flags that it was made with. So this is called once our
 * code has been loaded, and does nothing while the build makes that bytecode.
 */
export function keepMemorySmall(): void {
  if (process.env.JSZX_WRITE_CODE_CACHE) return;
  // A second compiler thread would take memory, and on a small machine the emulator's own core.
  setFlagsFromString("--wasm-num-compilation-tasks=1");
  // Translating makes short-lived objects, for which V8 would enlarge its young heap by 14 MB and gain no speed.
  if (KNOWS_FLAGS) setFlagsFromString("--semi-space-growth-factor=1");
}
