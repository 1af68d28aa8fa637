import { setFlagsFromString } from "node:v8";

/** Later versions take the hints unasked, and complain of flags that they have dropped. */
const LAST_V8_WITH_FLAG = 12;

/** Has V8 read the branch hints in generated code, which makes translated BASIC about a fifth faster. */
export function tuneEngine(): void {
  if (Number.parseInt(process.versions.v8, 10) > LAST_V8_WITH_FLAG) return;
  setFlagsFromString("--experimental-wasm-branch-hinting");
}
