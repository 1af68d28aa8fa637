import { checkTapeArgument } from "../arguments.ts";
import { type BasicFile, basicFileOn, listFile } from "../basic/index.ts";
import type { Tape, TapeFile } from "../tape/index.ts";
import type { Picture } from "../ula/index.ts";
import { hex } from "../z80/index.ts";
import { arrayText, documentText, inRows } from "./plain-text.ts";
import { isScreen, screenPicture } from "./screen.ts";

/** A file in the form in which a person would look at it. */
export type FileView =
  | { readonly kind: "listing" | "array" | "text"; readonly text: string }
  | { readonly kind: "picture"; readonly picture: Omit<Picture, "changed"> };

/** A program's listing, a screen's picture, an array's values or a document's text. Other bytes have no view. */
export async function viewFile(tape: Tape, index: number): Promise<FileView | undefined> {
  checkTapeArgument("viewFile", tape);
  const file: TapeFile | undefined = tape.files[index];
  if (!file?.data.length) return undefined;
  const { type, data, health } = file;
  const basic: BasicFile | undefined = basicFileOn(tape, index);
  if (basic?.header.type === "program") return { kind: "listing", text: (await listFile(basic)).text };
  const array: string | undefined = type === "numbers" || type === "characters" ? arrayText(file) : undefined;
  if (array) return { kind: "array", text: array };
  const text: string | undefined = documentText(data, health === "damaged");
  if (text) return { kind: "text", text };
  return isScreen(file) ? { kind: "picture", picture: screenPicture(data) } : undefined;
}

/** A file's bytes in hex and as characters, with their addresses if it has any. */
export function hexDump({ data, address = 0 }: TapeFile, width: number): string {
  const row = (from: number, to: number): string => {
    const bytes: number[] = [...data.subarray(from, to)];
    const characters: string = String.fromCharCode(...bytes).replace(/[^ -~]/g, ".");
    const codes: string = bytes.map((byte) => hex(byte, 2)).join(" ");
    return `${hex(address + from, 4)}  ${codes.padEnd(3 * width)} ${characters}`;
  };
  return inRows(data.length, width, row).join("\n");
}
