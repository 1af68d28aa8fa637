import type { RunEnd, Z80 } from "../z80/index.ts";

const LONGEST_INSTRUCTION = 23;
const FETCH_TSTATES = 4;

/**
 * `z80.run` for a late ULA, whose /INT has its edges on the CPU's sampling points. It lasts one T-state longer, and
 * its first T-state is seen only after an instruction that is all opcode fetches. That rule is fitted to the results
 * from real late machines in Butler's timing tests: it gives all 72, and the longer /INT alone gives 68.
 * Near the end of the frame it runs one instruction at a time, so it must be called until `limit` is reached.
 */
export function runLateFrame(z80: Z80, limit: number, frameLength: number): RunEnd {
  if (z80.tstate < frameLength - LONGEST_INSTRUCTION)
    return z80.run(Math.min(limit, frameLength - LONGEST_INSTRUCTION));
  const { tstate, fetches } = z80;
  const end = z80.run(Math.min(limit, tstate + 1));
  const onlyFetched = z80.tstate - tstate === FETCH_TSTATES * ((z80.fetches - fetches) >>> 0);
  if (z80.tstate === frameLength && !onlyFetched) z80.cpu.interruptBlocked = true;
  return end;
}
