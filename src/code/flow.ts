import type { Disassembly } from "../z80/index.ts";

/** Where the CPU may go after an instruction, as far as the instruction itself shows. */
export interface Flow {
  /** The next instruction, unless it never goes on to that. */
  readonly next: number | undefined;
  /** Where it may jump or call. */
  readonly target: number | undefined;
  readonly isCall: boolean;
  readonly isReturn: boolean;
}

/** Unconditional jumps and returns; and the restarts for errors and the calculator, which data follows. */
const NEVER_GOES_ON = /^(j[pr] [^,]*|ret[in]?|rst \$[02]8|rst \$00)$/;

export function flowOf({ address, bytes, text, word }: Disassembly): Flow {
  const isCall = /^(call|rst)/.test(text);
  return {
    next: NEVER_GOES_ON.test(text) ? undefined : (address + bytes.length) & 0xffff,
    target: isCall || /^(j[pr]|djnz)/.test(text) ? word : undefined,
    isCall,
    isReturn: text.startsWith("ret"),
  };
}
