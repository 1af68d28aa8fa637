import type { Board } from "../ula/index.ts";

/** The bytes of the instruction at PC that say which it is, without its operands. The first is the lowest. */
export function opcodeAt(board: Board, pc: number): number {
  const first = board.peek(pc);
  const isIndexed = (first & 0xdf) === 0xdd;
  if (!isIndexed && first !== 0xcb && first !== 0xed) return first;
  const second = board.peek(pc + 1);
  return first | (second << 8) | (isIndexed && second === 0xcb ? board.peek(pc + 3) << 16 : 0);
}

/** A DD or FD changes nothing that matters to a call or a return. */
function unprefixed(opcode: number): number {
  return (opcode & 0xdf) === 0xdd ? opcode >> 8 : opcode;
}

/** CALL, CALL cc and RST. */
export function mayCall(opcode: number): boolean {
  const plain = unprefixed(opcode);
  return plain === 0xcd || (plain & 0xffc7) === 0xc4 || (plain & 0xffc7) === 0xc7;
}

/** RET, RET cc, RETI and RETN; and JP (HL), by which a routine that has taken its return address goes back. */
export function mayReturn(opcode: number): boolean {
  const plain = unprefixed(opcode);
  return plain === 0xc9 || plain === 0xe9 || (plain & 0xffc7) === 0xc0 || (plain & 0xc7ff) === 0x45ed;
}
