import { checkBytes, checkWhole } from "../arguments.ts";
import { SYSVAR } from "../basic-rom/index.ts";
import { flowOf, Names } from "../code/index.ts";
import type { Machine } from "../machine/index.ts";
import type { ModelId } from "../ula/index.ts";
import { type Disassembly, disassemble, hex } from "../z80/index.ts";
import { checkMachine } from "./time.ts";

/** An instruction, with the names of its own address and of the one that it refers to. */
export interface CodeLine extends Pick<Disassembly, "address" | "bytes" | "text"> {
  readonly label: string | undefined;
  readonly refersTo: string | undefined;
}

/** The ROM keeps IY here, and so must any code that leaves its interrupt routine running. */
const USUAL_IY = SYSVAR.ERR_NR;
const JUMPS = /^(call|rst|jp|jr|djnz)/;
const LONGEST_INSTRUCTION = 4;

function named(instruction: Disassembly, names: Names, rom: number | undefined, iy: number): CodeLine {
  const { address, bytes, text, word, displacement } = instruction;
  const target = word ?? (displacement !== undefined && text.includes("iy") ? iy + displacement : undefined);
  // A small number that is loaded into a register is seldom meant as a routine's address.
  const isAddress = target !== undefined && (target >= SYSVAR.KSTATE || JUMPS.test(text));
  return {
    address,
    bytes,
    text: names.inText(instruction),
    label: names.of(address, rom),
    refersTo: isAddress && (word === undefined || !names.symbolAt(word)) ? names.of(target, rom) : undefined,
  };
}

/** Where to begin, to show up to `count` instructions before an address. Z80 code soon falls into step. */
function startBefore(peek: (address: number) => number, address: number, count: number): number {
  for (let back = LONGEST_INSTRUCTION * (count + 2); back > 0 && count > 0; back--) {
    const starts: number[] = [];
    let at = address - back;
    for (; at < address; at += disassemble(peek, at & 0xffff).bytes.length) starts.push(at & 0xffff);
    if (at === address) return starts.at(-count) ?? starts[0]!;
  }
  return address;
}

/** `count` instructions of a machine's memory as it is paged now, of which up to `before` lead up to `address`. */
export function codeAround(
  machine: Machine,
  address: number,
  count: number,
  before: number = 0,
  names: Names = new Names(checkMachine("codeAround", machine).model.id),
): CodeLine[] {
  const { board } = machine;
  checkWhole("The count of codeAround", count, 0, 0x10000);
  const peek = (at: number): number => board.peek(at);
  const lines: CodeLine[] = [];
  for (
    let at = startBefore(peek, checkWhole("The address of codeAround", address, 0, 0xffff), before);
    lines.length < count;
  ) {
    lines.push(named(disassemble(peek, at), names, board.pagedRom() ?? -1, board.cpu.iy));
    at = (at + lines.at(-1)!.bytes.length) & 0xffff;
  }
  return lines;
}

/** What pasmo takes as a label. */
const LABEL = /^[a-z_?@.][\w?@.]*$/i;

/**
 * Assembly language for some bytes, which pasmo turns back into the same bytes. Addresses and the ROM's names are
 * comments. Given `Names` in place of a model, its symbols become labels.
 */
export function listCode(given: Uint8Array, origin: number, model: ModelId | Names = "48"): string {
  const code = checkBytes("The code of listCode", given);
  checkWhole("The origin of listCode", origin, 0, 0xffff);
  const names = model instanceof Names ? model : new Names(model);
  const peek = (address: number): number => code[(address - origin) & 0xffff] ?? 0;
  /** Two modules may each have a symbol of one name, and a listing has room for only one. */
  const addresses = new Map<string, number>();
  const symbolAt = (address: number | undefined): string | undefined => {
    const symbol = address === undefined ? undefined : names.symbolAt(address);
    if (!symbol || !LABEL.test(symbol) || (addresses.get(symbol) ?? address) !== address) return undefined;
    addresses.set(symbol, address!);
    return symbol;
  };
  /** The listing has come here from its start, or from the target of a jump, so this is no data. */
  let isInCode = true;
  const targets = new Set<number | undefined>();
  const placed = new Set<string>();
  const lines = [`        org $${hex(origin)}`];
  for (let offset = 0; offset < code.length; ) {
    const instruction = disassemble(peek, (origin + offset) & 0xffff);
    const { address, text, label, refersTo } = named(instruction, names, undefined, USUAL_IY);
    isInCode ||= targets.has(address);
    targets.add(flowOf(instruction).target);
    // Data can look like an instruction that takes in the start of the next routine.
    const cut = instruction.bytes.findIndex((_, at) => at > 0 && !isInCode && names.symbolAt(address + at));
    const bytes = instruction.bytes
      .slice(0, Math.min(code.length - offset, cut < 0 ? Infinity : cut))
      .map((byte) => hex(byte, 2));
    const isWhole = bytes.length === instruction.bytes.length;
    const isPlain = isWhole && instruction.assembles;
    const source = !isPlain
      ? `defb ${bytes.map((byte) => `$${byte}`).join(",")}`
      : symbolAt(instruction.word)
        ? text
        : instruction.text;
    const remarks = isWhole
      ? [source === text ? undefined : text, refersTo].filter(Boolean).join("  ")
      : cut < 0
        ? "cut off"
        : "";
    const symbol = symbolAt(address);
    if (symbol) placed.add(symbol);
    if (symbol || label) lines.push(symbol ? `${symbol}:` : `; ${label}`);
    lines.push(`        ${source.padEnd(22)} ; ${hex(address)}  ${bytes.join(" ").padEnd(11)}  ${remarks}`.trimEnd());
    offset += bytes.length;
    isInCode &&= flowOf(instruction).next !== undefined;
  }
  const outside = [...addresses].filter(([symbol]) => !placed.has(symbol));
  return `${[...outside.map(([symbol, address]) => `${symbol} equ $${hex(address)}`), ...lines].join("\n")}\n`;
}
