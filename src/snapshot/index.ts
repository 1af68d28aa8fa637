export { packData, unpackData } from "./packed-data.ts";
export { identifySnapshot, readSnapshot } from "./read.ts";
export type { ReadOptions, Snapshot, SnapshotFormat, SnapshotKind, WriteOptions } from "./types.ts";
export { snapshotFormatOf, writeSnapshot } from "./write.ts";
