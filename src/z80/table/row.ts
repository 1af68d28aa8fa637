import type { Cpu, Instruction, PageName } from "../generator/cpu.ts";
import { Fields, type FieldValues, fieldText, type Indexing, MEMORY_CODE } from "./fields.ts";

export type Semantics = (cpu: Cpu, fields: Fields) => void;

/** One line of the data sheet. In its pattern, letters are `Fields`, and a dot is a bit that the Z80 ignores. */
export interface Row {
  readonly pattern: string;
  readonly mnemonic: string;
  readonly semantics: Semantics;
  readonly prefixOf?: PageName;
}

export function op(pattern: string, mnemonic: string, semantics: Semantics): Row {
  return { pattern, mnemonic, semantics };
}

export function prefix(pattern: string, mnemonic: string, page: PageName, semantics: Semantics): Row {
  return { pattern, mnemonic, semantics, prefixOf: page };
}

/** The value of each letter of a pattern in one opcode. */
function fieldValues(pattern: string, opcode: number): FieldValues {
  const values: Record<string, number> = {};
  for (let i = 0; i < 8; i++) values[pattern[i]!] = (values[pattern[i]!] ?? 0) * 2 + ((opcode >> (7 - i)) & 1);
  return values;
}

/** One opcode of a row. */
class Entry implements Instruction {
  readonly prefixOf: PageName | undefined;

  constructor(
    private readonly row: Row,
    private readonly values: FieldValues,
    private readonly indexing: Indexing,
  ) {
    this.prefixOf = row.prefixOf;
  }

  get mnemonic(): string {
    const text = (whole: string, field: string): string => fieldText(field, this.values, this.indexing) ?? whole;
    return this.row.mnemonic.replace(/\{(\w+)\}/g, text);
  }

  run(cpu: Cpu): void {
    this.row.semantics(cpu, new Fields(cpu, this.values, this.indexing));
  }
}

/** Spreads rows over a page. Overlapping rows are a mistake, as is a gap where there is no `otherwise`. */
export function buildPage(rows: readonly Row[], isIndexed: boolean, otherwise?: Instruction): readonly Instruction[] {
  const page = new Array<Instruction | undefined>(256).fill(undefined);
  for (const row of rows) {
    const indexing = !isIndexed ? "none" : row.mnemonic.includes("{m}") ? "memory" : "register";
    const fixed = Number.parseInt(row.pattern.replace(/[^1]/g, "0"), 2);
    const free = Number.parseInt(row.pattern.replace(/1/g, "0").replace(/[^0]/g, "1"), 2);
    // Counts down through every setting of the free bits.
    for (let bits = free; bits >= 0; bits = bits === 0 ? -1 : (bits - 1) & free) {
      const values = fieldValues(row.pattern, fixed | bits);
      if (values.r === MEMORY_CODE || values.s === MEMORY_CODE) continue;
      const taken = page[fixed | bits];
      if (taken) throw new Error(`"${row.mnemonic}" overlaps "${taken.mnemonic}"`);
      page[fixed | bits] = new Entry(row, values, indexing);
    }
  }
  return page.map((instruction, opcode) => {
    const filled = instruction ?? otherwise;
    if (!filled) throw new Error(`No row covers opcode ${opcode}`);
    return filled;
  });
}
