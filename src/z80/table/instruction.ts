import type { Cpu } from "../generator/cpu.ts";

/** The opcode pages: unprefixed, after CB, after ED, after DD or FD, and after DD CB or FD CB. */
export type PageName = "main" | "cb" | "ed" | "indexed" | "indexedCb";

export interface Instruction {
  /**
   * As the data sheet writes it, with IX for either index register. Operands that follow the opcode are
   * `{n}` (a byte), `{nn}` (a word), `{e}` (a relative jump) and `{d}` (a displacement, with its sign).
   */
  readonly mnemonic: string;
  /** Everything after the fetch of the opcode. */
  run(cpu: Cpu): void;
  /** For a prefix, the page that it leads to. */
  readonly prefixOf?: PageName;
}
