export { JszxError } from "./errors.ts";
export { Spectrum } from "./spectrum/index.ts";
