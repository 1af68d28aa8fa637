export { readDirectory } from "./directory.ts";
export {
  blankDisk,
  checkDisk,
  type Disk,
  MOST,
  readingsOf,
  type Sector,
  ST1,
  ST2,
  sizeOf,
  type Track,
  trackAt,
  withTrack,
} from "./disk.ts";
export { readDisk, writeDisk } from "./dsk.ts";
export { HEADER_SIZE, plus3dosHeader } from "./headers.ts";
export { filesOfDisk, hasBootSector, otherComputer } from "./survey.ts";
