import { checkBytes } from "../arguments.ts";
import { JszxError } from "../errors.ts";
import { hex } from "../z80/index.ts";
import { isIntelHex, parseIntelHex, type Segment } from "./intel-hex.ts";
import { type CodeSymbol, parseSymbols } from "./symbols.ts";

/** A file's bytes, or its text. */
export type CodeFile = Uint8Array | ArrayBuffer | readonly number[] | string;

async function textOf(name: string, file: CodeFile): Promise<string> {
  if (typeof file !== "string") return (await import("../text.ts")).decodeText(checkBytes(name, file));
  // One line that ends in an extension is the file's name.
  if (/^[^\n=]*\.\w{1,4}$/.test(file)) checkBytes(name, file);
  return file;
}

export async function readSymbols(file: CodeFile): Promise<CodeSymbol[]> {
  return parseSymbols(await textOf("The symbol file", file));
}

/** A binary, which belongs at `address`; or Intel HEX, which says where it belongs. */
export async function readCode(file: CodeFile, address: number | undefined): Promise<Segment[]> {
  const bytes = typeof file === "string" ? undefined : checkBytes("The code", file);
  if (bytes?.length === 0) throw new JszxError("The code is empty.", { code: "bad-argument" });
  if (bytes && !isIntelHex(bytes)) {
    if (address !== undefined) return [{ address, bytes }];
    throw new JszxError("This is not Intel HEX, so it needs an address to be loaded at.", { code: "no-address" });
  }
  const segments = parseIntelHex(await textOf("The code", file));
  const start = segments.reduce((lowest, segment) => Math.min(lowest, segment.address), Infinity);
  if (address === undefined || address === start) return segments;
  throw new JszxError(
    `This is Intel HEX for $${hex(start)}, and cannot be moved to $${hex(address)}. Give no address.`,
  );
}
