import type { Instruction, PageName } from "../generator/cpu.ts";
import { ARITHMETIC, ED_ARITHMETIC } from "./arithmetic.ts";
import { ACCUMULATOR_ROTATIONS, CB_ROWS, ED_ROTATIONS, INDEXED_CB_ROWS } from "./bits.ts";
import { ED_BLOCKS } from "./blocks.ts";
import { CONTROL, ED_CONTROL, INDEXED_PREFIXES, MAIN_PREFIXES } from "./control.ts";
import { ED_JUMPS, JUMPS } from "./jumps.ts";
import { ED_LOADS, LOADS } from "./loads.ts";
import { ED_PORTS, PORTS } from "./ports.ts";
import { buildPage } from "./row.ts";

const UNPREFIXED = [...LOADS, ...ARITHMETIC, ...ACCUMULATOR_ROTATIONS, ...JUMPS, ...PORTS, ...CONTROL];
const AFTER_ED = [
  ...ED_LOADS,
  ...ED_ARITHMETIC,
  ...ED_ROTATIONS,
  ...ED_JUMPS,
  ...ED_PORTS,
  ...ED_BLOCKS,
  ...ED_CONTROL,
];

/** Fills the gaps: the ED codes that do nothing, and DD or FD on the indexed page, which is never reached. */
const NOTHING: Instruction = { mnemonic: "NOP", run: (): void => {} };

const BUILDERS: Readonly<Record<PageName, () => readonly Instruction[]>> = {
  main: () => buildPage([...UNPREFIXED, ...MAIN_PREFIXES], false),
  cb: () => buildPage(CB_ROWS, false),
  ed: () => buildPage(AFTER_ED, false, NOTHING),
  indexed: () => buildPage([...UNPREFIXED, ...INDEXED_PREFIXES], true, NOTHING),
  indexedCb: () => buildPage(INDEXED_CB_ROWS, true),
};
const built: Partial<Record<PageName, readonly Instruction[]>> = {};

/**
 * The instruction table: 256 instructions on each page. The interpreter, translator and disassembler all read it.
 * A short run needs none of it, so a page is built when it is first asked for.
 */
export function instructionsOn(page: PageName): readonly Instruction[] {
  built[page] ??= BUILDERS[page]();
  return built[page];
}
