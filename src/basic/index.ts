export { type Build, type BuildOptions, buildListing } from "./build.ts";
export { type BasicFile, programFile } from "./file.ts";
export { type Listing, type ListOptions, listFile } from "./list/list.ts";
export { describeProblem, type Problem } from "./problems.ts";
export { decodeListing } from "./text/decode.ts";
export type { Source } from "./text/outline.ts";
export { isListing } from "./text/sniff.ts";
