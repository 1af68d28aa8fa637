/** Everything that a Z80 remembers between two instructions. */
export interface CpuState {
  af: number;
  bc: number;
  de: number;
  hl: number;
  altAf: number;
  altBc: number;
  altDe: number;
  altHl: number;
  ix: number;
  iy: number;
  sp: number;
  /** While halted, the address after the HALT. */
  pc: number;
  i: number;
  r: number;
  im: number;
  iff1: boolean;
  iff2: boolean;
  memptr: number;
  /** F if the last instruction computed flags, else 0. SCF and CCF show it. */
  q: number;
  halted: boolean;
  /** The last instruction was EI, a repeated prefix, or a RETN that changed IFF1: no interrupt is accepted yet. */
  interruptBlocked: boolean;
  /** The last instruction was LD A,I or LD A,R: an interrupt now clears the P/V flag. */
  afterLoadAir: boolean;
}

/** The state after a reset. */
export function resetCpuState(): CpuState {
  return {
    af: 0xffff,
    bc: 0,
    de: 0,
    hl: 0,
    altAf: 0xffff,
    altBc: 0,
    altDe: 0,
    altHl: 0,
    ix: 0,
    iy: 0,
    sp: 0xffff,
    pc: 0,
    i: 0,
    r: 0,
    im: 0,
    iff1: false,
    iff2: false,
    memptr: 0,
    q: 0,
    halted: false,
    interruptBlocked: false,
    afterLoadAir: false,
  };
}
