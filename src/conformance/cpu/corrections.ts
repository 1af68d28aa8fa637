/* Where the suites contradict each other, or a real Z80. docs/accuracy.md has the evidence. */
import type { Values } from "./compare.ts";
import type { SingleStepCase } from "./single-step-file.ts";
import type { Correction } from "./verdict.ts";

const FLAGS_5_AND_3: number = 0x28;
const INDEX_PREFIXES: readonly number[] = [0xdd, 0xfd];
const SCF_AND_CCF: readonly number[] = [0x37, 0x3f];

const PREFIX_CLEARS_Q: string =
  "a DD or FD prefix computes no flags, so it clears Q before SCF or CCF; the suite carries Q across it";

export function singleStepCorrection(
  { initial, final }: SingleStepCase,
  peek: (address: number) => number,
): Correction | undefined {
  if (!INDEX_PREFIXES.includes(peek(initial.pc)) || !SCF_AND_CCF.includes(peek(initial.pc + 1))) return undefined;
  const withQ = (q: number): number => (final.f & ~FLAGS_5_AND_3) | (((q ^ initial.f) | initial.a) & FLAGS_5_AND_3);
  if (final.f !== withQ(initial.q) || final.q !== final.f) return undefined;
  return { reason: PREFIX_CLEARS_Q, values: { f: withQ(0), q: withQ(0) } };
}

const IGNORES_Q: string =
  "SCF and CCF keep bits 5 and 3 of F when the last instruction set no flags (z80test's z80ccf, from a Zilog Z80)";
const INTERRUPTED_BLOCK: string =
  "a block instruction that repeats takes flags from PC and B and sets MEMPTR (z80bltst; z80test's z80full and z80memptr)";
const IGNORES_MEMPTR: string =
  "BIT n,(HL) takes bits 5 and 3 of F from MEMPTR (z80test's z80memptr), and this edition takes them from the byte";

interface Contradiction {
  reason: string;
  registers: Record<string, [suite: number, hardware: number]>;
}

const FUSE_CASES: ReadonlyMap<string, Contradiction> = new Map<string, Contradiction>([
  ["37_1", { reason: IGNORES_Q, registers: { af: [0x00c5, 0x00ed] } }],
  ["3f", { reason: IGNORES_Q, registers: { af: [0x0050, 0x0058] } }],
  ["edb2_1", { reason: INTERRUPTED_BLOCK, registers: { af: [0x8a0c, 0x8a00], memptr: [0x0a41, 1] } }],
  ["edb3_1", { reason: INTERRUPTED_BLOCK, registers: { af: [0x3417, 0x3403], memptr: [0x02e1, 1] } }],
  ["edb9_2", { reason: INTERRUPTED_BLOCK, registers: { af: [0xffa7, 0xffaf] } }],
  ["edba_1", { reason: INTERRUPTED_BLOCK, registers: { memptr: [0x069e, 1] } }],
  ["edbb_1", { reason: INTERRUPTED_BLOCK, registers: { af: [0x0917, 0x0903], memptr: [0x033a, 1] } }],
  // Only in editions without MEMPTR.
  ["cb4e", { reason: IGNORES_MEMPTR, registers: { af: [0x2618, 0x2610] } }],
  ["cb5e", { reason: IGNORES_MEMPTR, registers: { af: [0x3038, 0x3010] } }],
  ["cb6e", { reason: IGNORES_MEMPTR, registers: { af: [0x4a30, 0x4a10] } }],
  ["cb76", { reason: IGNORES_MEMPTR, registers: { af: [0xf85c, 0xf854] } }],
]);

/** Only the known wrong values are corrected, so that any other expectation in these cases can still fail. */
export function fuseCorrection(name: string, expected: Values): Correction | undefined {
  const known = FUSE_CASES.get(name);
  if (!known) return undefined;
  const wrong = Object.entries(known.registers).filter(([register, [suite]]) => expected[register] === suite);
  return { reason: known.reason, values: Object.fromEntries(wrong.map(([register, [, real]]) => [register, real])) };
}
