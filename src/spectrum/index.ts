export type { FileKind, Openable, OpenOptions } from "./options.ts";
export { Spectrum, TimeoutError } from "./spectrum.ts";
export type { StepOptions } from "./step-loop.ts";
