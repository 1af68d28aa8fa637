import { formOf } from "./forms.ts";

/** One instruction, as the CPU would take it. */
export interface Disassembly {
  readonly address: number;
  readonly bytes: readonly number[];
  /** What it does, such as `ld (ix+$05),$2A`. */
  readonly text: string;
  /** False if an assembler would give other bytes for `text`, or none: a duplicate encoding, say. */
  readonly assembles: boolean;
  /** The address or other word that it names, if it has one. */
  readonly word: number | undefined;
  /** The displacement from IX or IY, if it has one. */
  readonly displacement: number | undefined;
}

const IX_PREFIX = 0xdd;
const IY_PREFIX = 0xfd;
const HEX_BYTES: readonly string[] = Array.from({ length: 256 }, (_, byte) =>
  byte.toString(16).toUpperCase().padStart(2, "0"),
);

/** A byte as two hexadecimal digits, or a word as four. */
export function hex(value: number, digits: 2 | 4 = 4): string {
  return digits === 2 ? HEX_BYTES[value & 0xff]! : HEX_BYTES[(value >> 8) & 0xff]! + HEX_BYTES[value & 0xff]!;
}

const signed = (byte: number): number => (byte << 24) >> 24;

/** Decodes the instruction at an address, from the same table that the CPU is generated from. */
export function disassemble(peek: (address: number) => number, address: number): Disassembly {
  const bytes: number[] = [];
  const fetch = (): number => {
    bytes.push(peek((address + bytes.length) & 0xffff));
    return bytes.at(-1)!;
  };
  let word: number | undefined;
  let displacement: number | undefined;

  let form = formOf("main", fetch());
  const isIndexed = form.prefixOf === "indexed";
  if (isIndexed && [IX_PREFIX, IY_PREFIX].includes(peek((address + 1) & 0xffff))) {
    return { address, bytes, text: "nop", assembles: false, word, displacement };
  }
  while (form.prefixOf) {
    if (form.prefixOf === "indexedCb") displacement = signed(fetch());
    form = formOf(form.prefixOf, fetch());
  }

  // A DD or FD that changes nothing is not what an assembler would write.
  let assembles = form.assembles && (!isIndexed || form.mnemonic.includes("ix"));
  const operand = (placeholder: string): string => {
    if (placeholder === "ix") return bytes[0] === IY_PREFIX ? "iy" : "ix";
    if (placeholder === "{n}") return `$${hex(fetch(), 2)}`;
    if (placeholder === "{d}") {
      displacement ??= signed(fetch());
      return `${displacement < 0 ? "-" : "+"}$${hex(Math.abs(displacement), 2)}`;
    }
    const target = placeholder === "{nn}" ? fetch() | (fetch() << 8) : signed(fetch()) + address + bytes.length;
    word = target & 0xffff;
    // To an assembler, a relative jump round the end of memory is out of range.
    if (word !== target) assembles = false;
    return `$${hex(word)}`;
  };
  const text = form.mnemonic.replace(/ix|\{\w+\}/g, operand);
  if (form.mnemonic.startsWith("rst")) word = Number.parseInt(text.slice(-2), 16);
  return { address, bytes, text, assembles, word, displacement };
}
