import type { PageName } from "../generator/cpu.ts";
import { MEMORY_CODE } from "../table/fields.ts";
import { instructionsOn } from "../table/pages.ts";

/** How one opcode is written. */
export interface Form {
  /** In lower case, with the table's placeholders for operands. */
  readonly mnemonic: string;
  /** An assembler would turn the mnemonic into this very opcode. */
  readonly assembles: boolean;
  readonly prefixOf: PageName | undefined;
}

/** Undocumented, and spelt in a different way by every assembler that has them at all. */
const UNPORTABLE: readonly string[] = ["in f,(c)", "out (c),0"];

/** Where several opcodes mean the same, assemblers choose the first in this order. */
const PAGE_ORDER: readonly PageName[] = ["main", "cb", "ed", "indexed", "indexedCb"];

function buildForms(): Record<PageName, readonly Form[]> {
  const taken = new Set(UNPORTABLE);
  const pages = PAGE_ORDER.map((page) => {
    const forms = instructionsOn(page).map((instruction, opcode): Form => {
      const mnemonic = instruction.mnemonic.toLowerCase().replace(/\$\w+/, (number) => number.toUpperCase());
      // After DD CB, only the opcodes for (HL) are documented. The rest repeat them, or also load a register.
      const assembles = !taken.has(mnemonic) && (page !== "indexedCb" || (opcode & 7) === MEMORY_CODE);
      if (assembles) taken.add(mnemonic);
      return { mnemonic, assembles, prefixOf: instruction.prefixOf };
    });
    return [page, forms];
  });
  return Object.fromEntries(pages);
}

let forms: Record<PageName, readonly Form[]> | undefined;

export function formOf(page: PageName, opcode: number): Form {
  forms ??= buildForms();
  return forms[page][opcode]!;
}
