import type { TapeFile } from "../tape/index.ts";

/** Whether a program says of itself that it is a reconstruction, so that it is labelled on any tape that it travels on. */
export function isReconstruction(file: TapeFile): boolean {
  return file.type === "program" && /a reconstruction/i.test(new TextDecoder("latin1").decode(file.data));
}
