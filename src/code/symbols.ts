import { JszxError } from "../errors.ts";
import { parseNumber } from "./numbers.ts";

/** A name from an assembler's symbol file. */
export interface CodeSymbol {
  readonly name: string;
  readonly value: number;
  /** The file says that it is a plain number, so it labels no address. Most files do not say. */
  readonly isConstant?: boolean;
  /** Seen only inside one module, so that another may have the same name. */
  readonly isLocal?: boolean;
}

/** pasmo has `name EQU 08000H`, sjasmplus `name: EQU 0x00008000`, and z88dk `name = $8000 ; addr, public, …`. */
const DEFINITION = /^(?:defc\s+)?([^\s:=;]+):?\s*(?:\s(?:equ|defl)\s|=)\s*(\S+?)\s*(?:[;,]\s*(.*))?$/i;
/** sjasmplus's CSPECTMAP: the address, a longer one, and a kind that is 1 for EQU and 2 for DEFL. */
const CSPECT = /^([\da-f]{8}) [\da-f]{8} ([\da-f]{2}) (\S+)$/i;
const NO_SYMBOL = /^(;|public\s|$)/i;

function symbolOn(line: string): CodeSymbol | undefined {
  const [, name, number, remark = ""] = DEFINITION.exec(line) ?? [];
  if (name) {
    const value =
      (number!.startsWith("-") ? -1 : 1) * parseNumber(number!.replace(/^-/, "").replace(/^\$F{8}(?=.{8})/, "$"));
    const isConstant = remark.startsWith("const");
    // A negative value is written in 32 bits or 64, and z88dk puts the bank of an address above its 16.
    const fitted = remark.startsWith("addr") ? value & 0xffff : value | 0;
    return Number.isNaN(value) ? undefined : { name, value: fitted, isConstant, isLocal: /^\w+, local/.test(remark) };
  }
  const [, address, kind, capitals] = CSPECT.exec(line) ?? [];
  if (!capitals) return undefined;
  return { name: capitals, value: Number.parseInt(address!, 16), isConstant: kind === "01" || kind === "02" };
}

/** Reads the symbol file of pasmo or sjasmplus, or the map file of z88dk. */
export function parseSymbols(text: string): CodeSymbol[] {
  const refuse = (why: string): never => {
    const advice = "Give pasmo's third output, the file of sjasmplus's --sym, or the .map of z88dk's -m.";
    throw new JszxError(`${why} ${advice}`, { code: "bad-symbols" });
  };
  const lines = text.split(/\r\n?|\n/).map((line) => line.replace(/[\p{Cc}\p{Cf}\s]+/gu, " ").trim());
  const symbols = lines.flatMap((line, index) => {
    if (NO_SYMBOL.test(line)) return [];
    return symbolOn(line) ?? refuse(`Line ${index + 1}, ${JSON.stringify(line.slice(0, 40))}, is not a symbol.`);
  });
  if (symbols.length === 0) refuse("There are no symbols in this file.");
  // Only the linker, which defines __head, knows where the code is. Before it, the first label is at 0.
  if (lines.some((line) => /= \$0+ ; addr,/.test(line)) && !symbols.some(({ name }) => name === "__head")) {
    refuse("This is z88dk's list of one module, whose addresses are only offsets.");
  }
  return symbols;
}
