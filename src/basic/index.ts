export { type Build, type BuildOptions, buildListing } from "./build.ts";
export { type BasicFile, programFile } from "./file.ts";
export { type Listing, type ListOptions, listFile } from "./list/list.ts";
export { describeProblem, type Problem } from "./problems.ts";
export { basicFileOn, headerFor } from "./salvage/on-tape.ts";
export { type Salvage, type SalvagedFile, salvageTape } from "./salvage/salvage.ts";
export { decodeListing } from "./text/decode.ts";
export type { Source } from "./text/outline.ts";
export { isListing } from "./text/sniff.ts";
