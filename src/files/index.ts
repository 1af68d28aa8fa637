export { aboutFile } from "./about-file.ts";
export type { Contents, FileOptions, Format, Side } from "./format.ts";
export { formatOfName, identifyFile } from "./identify.ts";
export { type AnyFileOptions, laterSides, readAnyFile, readAnyTape } from "./read.ts";
export { unpadded } from "./source.ts";
export { listZip, type ZipMember } from "./zip.ts";
