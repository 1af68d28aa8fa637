export type { FileKind, Openable, OpenOptions } from "./options.ts";
export { Spectrum, TimeoutError } from "./spectrum.ts";
