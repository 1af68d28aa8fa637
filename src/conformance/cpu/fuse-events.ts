import type { RecordedCycle } from "../../z80/index.ts";
import type { BusEvent } from "./compare.ts";

/** DJNZ and the four conditional JRs. */
const RELATIVE_BRANCHES: readonly number[] = [0x10, 0x20, 0x28, 0x30, 0x38];
const PREFIXES_OF_OTHER_PAGES: readonly number[] = [0xcb, 0xed];

function isConditionalJumpOrCall(opcode: number): boolean {
  return (opcode & 0xc7) === 0xc2 || (opcode & 0xc7) === 0xc4;
}

/** The cycles of each instruction of the unprefixed page, from its opcode fetch on. */
function plainInstructions(cycles: readonly RecordedCycle[]): RecordedCycle[][] {
  const groups: RecordedCycle[][] = [];
  for (const cycle of cycles) {
    if (cycle.kind === "fetch") groups.push([]);
    groups.at(-1)?.push(cycle);
  }
  const isPrefix = (group: RecordedCycle[] | undefined): boolean =>
    group?.length === 1 && PREFIXES_OF_OTHER_PAGES.includes(group[0]!.value);
  return groups.filter((_, n) => !isPrefix(groups[n - 1]));
}

/**
 * Fuse spends the time of an operand that it does not need, but logs no read of it: the offset of a relative branch
 * that is not taken, and in editions without MEMPTR the address of such a JP or CALL too.
 */
function unloggedReads(cycles: readonly RecordedCycle[], hasMemptr: boolean, finalPc: number): Set<RecordedCycle> {
  const instructions = plainInstructions(cycles);
  const unlogged = instructions.flatMap((group, n) => {
    const { address, value: opcode } = group[0]!;
    const next = instructions[n + 1]?.[0]?.address ?? finalPc;
    const skipped = RELATIVE_BRANCHES.includes(opcode)
      ? group.at(-1)!.kind === "read"
      : !hasMemptr && isConditionalJumpOrCall(opcode) && next === ((address + 3) & 0xffff);
    return skipped ? group.filter(({ kind }) => kind === "read") : [];
  });
  return new Set(unlogged);
}

/** Fuse's harness logs the T-states at which a 48K's ULA could hold the port up, and the access one T-state in. */
function portEvents({ kind, address, value, tstate }: RecordedCycle): BusEvent[] {
  const contend = (offset: number): BusEvent => ({ tstate: tstate + offset, kind: "PC", address });
  const looksContended = (address & 0xc000) === 0x4000;
  const later = (address & 1) === 0 ? [1] : looksContended ? [1, 2, 3] : [];
  return [
    ...(looksContended ? [contend(0)] : []),
    { tstate: tstate + 1, kind: kind === "in" ? "PR" : "PW", address, value },
    ...later.map(contend),
  ];
}

/** Our bus cycles, as Fuse's harness would have logged them. */
export function fuseEvents(cycles: readonly RecordedCycle[], hasMemptr: boolean, finalPc: number): BusEvent[] {
  const unlogged = unloggedReads(cycles, hasMemptr, finalPc);
  return cycles.flatMap((cycle): BusEvent[] => {
    const { kind, address, value, tstate } = cycle;
    if (kind === "in" || kind === "out") return portEvents(cycle);
    const contend = { tstate, kind: "MC", address };
    if (kind === "idle" || unlogged.has(cycle)) return [contend];
    return [
      contend,
      { tstate: tstate + (kind === "fetch" ? 4 : 3), kind: kind === "write" ? "MW" : "MR", address, value },
    ];
  });
}
