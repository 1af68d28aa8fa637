import { SYSVAR } from "../basic-rom/index.ts";
import type { Machine } from "../machine/index.ts";
import type { ModelId } from "../ula/index.ts";
import { type Disassembly, disassemble, hex } from "../z80/index.ts";
import { Names } from "./names/names.ts";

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
    text,
    label: names.of(address, rom),
    refersTo: isAddress ? names.of(target, rom) : undefined,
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
export function codeAround(machine: Machine, address: number, count: number, before: number = 0): CodeLine[] {
  const { board } = machine;
  const names = new Names(machine.model.id);
  const peek = (at: number): number => board.peek(at);
  const lines: CodeLine[] = [];
  for (let at = startBefore(peek, address, before); lines.length < count; ) {
    lines.push(named(disassemble(peek, at), names, board.pagedRom() ?? -1, board.cpu.iy));
    at = (at + lines.at(-1)!.bytes.length) & 0xffff;
  }
  return lines;
}

/** Assembly language for some bytes, which pasmo turns back into the same bytes. Addresses and names are comments. */
export function listCode(code: Uint8Array, origin: number, model: ModelId = "48"): string {
  const names = new Names(model);
  const peek = (address: number): number => code[(address - origin) & 0xffff] ?? 0;
  const lines = [`        org $${hex(origin)}`];
  for (let offset = 0; offset < code.length; ) {
    const instruction = disassemble(peek, (origin + offset) & 0xffff);
    const { address, text, label, refersTo } = named(instruction, names, undefined, USUAL_IY);
    const bytes = instruction.bytes.slice(0, code.length - offset).map((byte) => hex(byte, 2));
    const isWhole = bytes.length === instruction.bytes.length;
    const isPlain = isWhole && instruction.assembles;
    const source = isPlain ? text : `defb ${bytes.map((byte) => `$${byte}`).join(",")}`;
    const remarks = isWhole ? [isPlain ? undefined : text, refersTo].filter(Boolean).join("  ") : "cut off";
    if (label) lines.push(`; ${label}`);
    lines.push(`        ${source.padEnd(22)} ; ${hex(address)}  ${bytes.join(" ").padEnd(11)}  ${remarks}`.trimEnd());
    offset += bytes.length;
  }
  return `${lines.join("\n")}\n`;
}
