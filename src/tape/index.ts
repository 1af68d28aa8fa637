export { applyRepairs } from "./apply-repairs.ts";
export type * from "./blocks.ts";
export { TAPE_CLOCK_HZ } from "./blocks.ts";
export { capturedProgram } from "./capture.ts";
export { createTape } from "./create.ts";
export { describeBlock, describeFile } from "./describe.ts";
export { isFromDisk } from "./disks/index.ts";
export { tapeSeconds } from "./duration.ts";
export { cutTape, editTape, joinTapes, type TapeEdits } from "./editing/edit.ts";
export { nearestHeaderName, safeFileNames } from "./editing/names.ts";
export { TapeError } from "./error.ts";
export { findingNotes } from "./finding-notes.ts";
export { cannotOpen, FOREIGN_FORMATS } from "./foreign.ts";
export { identify } from "./identify.ts";
export { type ArchiveEntry, listArchive, openTape } from "./open.ts";
export { type PlayerOptions, TAPE_END, TAPE_SELECT, TAPE_STOP, TapePlayer } from "./player.ts";
export type { TapePosition } from "./position.ts";
export { readTape } from "./read.ts";
export { type ReadOptions, readTapeImage } from "./read-image.ts";
export {
  type AudioDecoder,
  type AudioStream,
  type BlockReport,
  decodePulses,
  type RecordingFault,
  type RecordingRepair,
  type Waveform,
} from "./recording/index.ts";
export { replaceFiles } from "./replace-files.ts";
export { dataBlock, fileBlocks, headerBlock, parseHeader, standardBlock } from "./rom-format.ts";
export { type BlobLike, type ByteSource, sourceOf, type TapeInput } from "./source.ts";
export type {
  Capture,
  FileType,
  Finding,
  Header,
  Health,
  Tape,
  TapeFile,
  TapeFormat,
  TapePoint,
  TapeRecord,
} from "./tape.ts";
export { printable, printableName } from "./text.ts";
export { type WritableFormat, type WrittenTape, writeTape } from "./write.ts";
