export { explainFailure } from "./call-failure.ts";
export { RETURN_ADDRESS } from "./call-log.ts";
export { Caller, type CallResult, isRam } from "./caller.ts";
export { type CodeFile, readCode, readSymbols } from "./files.ts";
export { flowOf } from "./flow.ts";
export { isIntelHex, type Segment } from "./intel-hex.ts";
export { type NamedAddress, Names } from "./names.ts";
export { parseNumber } from "./numbers.ts";
export type { CodeSymbol } from "./symbols.ts";
