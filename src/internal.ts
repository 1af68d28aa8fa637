/** What only our own hosts need. The package does not export this entry, so a name here may change at any time. */

export { basicFileOn } from "./basic/index.ts";
export { joinBytes, sameBytes, toBinaryString } from "./bytes.ts";
export { checkMachine, checkSides, isReconstruction, needsUsr0, requestsIn, USUAL_CHOICE } from "./check/index.ts";
export { type CodeSymbol, codeToCome, isIntelHex, readCode, readSymbols } from "./code/index.ts";
export { parseTrainers } from "./debug/index.ts";
export { filesOfDisk, readDirectory } from "./disk/index.ts";
export { codeTape, hexDump, loadsByName, tapeIn } from "./editing/index.ts";
export {
  type AnyFileOptions,
  aboutFile,
  type Contents,
  type Format,
  formatOfName,
  identifyFile,
  laterSides,
  listZip,
  readAnyFile,
  readAnyTape,
  type ZipMember,
} from "./files/index.ts";
export {
  type Addresses,
  addressesOf,
  CARDS_ON_A_PAGE,
  type Copy,
  type CopyContent,
  cardHtml,
  closeness,
  type Examined,
  type Examiner,
  examineMachine,
  examineTape,
  type Found,
  gatherTitles,
  type Mistake,
  notesOn,
  parseNotes,
  reportCard,
  reportEnd,
  reportStart,
  type Section,
  searcher,
  siteFiles,
  unexamined,
  type WallCard,
  withoutContent,
} from "./library/index.ts";
export {
  checkInput,
  Emitter,
  findRegister,
  fitValue,
  hasUsr0Mode,
  loadPrintout,
  type Program,
  type Register,
  readRegister,
} from "./machine/index.ts";
export { applyRepairs, isFromDisk, readTapeImage } from "./tape/index.ts";
export { decodeText } from "./text.ts";
export { type AddOnId, MOST_WAV_BYTES, type MouseButtons, type Printout, pcmBytes, wavHeader } from "./ula/index.ts";
