import type { Cpu } from "../generator/cpu.ts";
import { Fields, type FieldValues, fieldText, type Indexing, MEMORY_CODE } from "./fields.ts";
import type { Instruction, PageName } from "./instruction.ts";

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

/** Every opcode that a pattern covers, with its fields. */
function matches(pattern: string): [number, FieldValues][] {
  let found: [number, FieldValues][] = [[0, {}]];
  for (const run of pattern.match(/(.)\1*/g)!) {
    const [letter, width] = [run[0]!, run.length];
    const isRegister = letter === "r" || letter === "s";
    const codes = /[01]/.test(letter)
      ? [Number.parseInt(run, 2)]
      : Array.from({ length: 1 << width }, (_, code) => code).filter((code) => !isRegister || code !== MEMORY_CODE);
    found = found.flatMap(([opcode, values]) =>
      codes.map((code): [number, FieldValues] => [(opcode << width) | code, { ...values, [letter]: code }]),
    );
  }
  return found;
}

/** Spreads rows over a page. Overlapping rows are a mistake, as is a gap where there is no `otherwise`. */
export function buildPage(rows: readonly Row[], isIndexed: boolean, otherwise?: Instruction): readonly Instruction[] {
  const page = new Array<Instruction | undefined>(256).fill(undefined);
  for (const { pattern, mnemonic, semantics, prefixOf } of rows) {
    const indexed: Indexing = mnemonic.includes("{m}") ? "memory" : "register";
    const indexing = isIndexed ? indexed : "none";
    for (const [opcode, values] of matches(pattern)) {
      if (page[opcode]) throw new Error(`"${mnemonic}" overlaps "${page[opcode].mnemonic}"`);
      page[opcode] = {
        get mnemonic(): string {
          return mnemonic.replace(/\{(\w+)\}/g, (whole, field: string) => fieldText(field, values, indexing) ?? whole);
        },
        run: (cpu: Cpu): void => semantics(cpu, new Fields(cpu, values, indexing)),
        prefixOf,
      };
    }
  }
  return page.map((instruction, opcode) => {
    const filled = instruction ?? otherwise;
    if (!filled) throw new Error(`No row covers opcode ${opcode}`);
    return filled;
  });
}
