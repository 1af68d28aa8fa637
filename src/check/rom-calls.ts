import { loadRoms } from "../basic-rom/index.ts";

// The TS2068's ROM has the Spectrum's routines at other addresses, so the addresses that machine code calls show
// which of the two it was written for. A ROM's routines are taken to be whatever that ROM itself calls or jumps to.

export const CALL: number = 0xcd;
const JP: number = 0xc3;
/** The restarts are the same in both, and the character set follows the code. */
const [FIRST_ROUTINE, END_OF_CODE] = [0x0100, 0x3d00];
/** In standard deviations of what bytes that are not code would give by chance. */
const CERTAINTY: number = 3;

/** The addresses in the ROM that some bytes seem to call or jump to. */
export function romTargets(code: ArrayLike<number>, found: Set<number> = new Set()): Set<number> {
  for (let at = 0; at + 2 < code.length; at++) {
    if (code[at] !== CALL && code[at] !== JP) continue;
    const target: number = code[at + 1]! | (code[at + 2]! << 8);
    if (target >= FIRST_ROUTINE && target < END_OF_CODE) found.add(target);
  }
  return found;
}

let routines: [spectrum: Set<number>, timex: Set<number>] | undefined;

export interface RomCalls {
  /** How many more of the addresses are routines of the TS2068 than of the Spectrum. It may be negative. */
  readonly timexLead: number;
  /** The difference is more than chance would give. */
  readonly isClear: boolean;
}

export async function weighRomCalls(targets: ReadonlySet<number>): Promise<RomCalls> {
  if (targets.size === 0) return { timexLead: 0, isClear: false };
  routines ??= [romTargets((await loadRoms("48"))[0]!), romTargets((await loadRoms("ts2068"))[0]!)];
  const [spectrum, timex] = routines;
  const count = (test: (target: number) => boolean): number => [...targets].filter(test).length;
  const timexLead: number = count((target) => timex.has(target)) - count((target) => spectrum.has(target));
  const strays: number = count((target) => !timex.has(target) && !spectrum.has(target));
  const byChance: number = ((strays + 1) * (spectrum.size + timex.size)) / (END_OF_CODE - FIRST_ROUTINE);
  return { timexLead, isClear: Math.abs(timexLead) > CERTAINTY * Math.sqrt(byChance) };
}
