import { filesOfDisk, otherComputer, readDisk } from "../disk/index.ts";
import { TapeError } from "../tape/index.ts";
import type { Contents, FileOptions } from "./format.ts";

export function diskContents(bytes: Uint8Array, { fileName, anyComputer }: FileOptions): Contents {
  const { disk, damage } = readDisk(bytes, fileName?.replace(/^.*[/\\]/, ""));
  const other = otherComputer(disk);
  const message = `This is a disk for ${other}, not for a Spectrum +3.`;
  if (other && !anyComputer) throw new TapeError(message, { code: "unsupported-format" });
  return { kind: "disk", bytes, disk, tape: filesOfDisk(disk, damage), notes: other ? [message] : [] };
}
