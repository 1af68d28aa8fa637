import { hasUsr0Mode } from "../machine/index.ts";
import { MODELS, type ModelId } from "../ula/index.ts";

/** Something besides plain BASIC that a program makes use of. */
export type Use = "machine code" | "printer" | "joystick" | "AY sound" | "128K memory" | "Timex video";

/** Hardware that a 48K lacks, and the plainest model that has it. */
export interface Hardware {
  readonly model: ModelId;
  readonly name: string;
  readonly use?: Use;
}

export const PAGING_PORT: number = 0x7ffd;

export const PAGING: Hardware = { model: "128", name: "the 128K's memory paging", use: "128K memory" };
const AY: Hardware = { model: "128", name: "the 128K's sound chip", use: "AY sound" };
const PLUS2A_PAGING: Hardware = { model: "plus2a", name: "the +2A's memory paging", use: "128K memory" };
const TIMEX_VIDEO: Hardware = { model: "tc2048", name: "a Timex screen mode", use: "Timex video" };
const TIMEX_AY: Hardware = { model: "ts2068", name: "the TS2068's sound chip", use: "AY sound" };
const TIMEX_PAGING: Hardware = { model: "ts2068", name: "the TS2068's memory paging" };

/** A model further up this list can stand in for one below it, or is the less likely to be asked for by accident. */
const PRECEDENCE: readonly ModelId[] = ["ts2068", "plus2a", "tc2048", "128"];
const SCREEN_MODES: readonly number[] = [1, 2, 6];
const BANK_AND_SCREEN_BITS: number = 0x0f;
const KEY_ROWS_FROM: number = 0x60;

/**
 * What a write to a port asks for. A write that only puts a larger machine into the 48K's state asks for nothing:
 * programs for the 48K do that to be safe. An unknown value is given the benefit of the doubt.
 */
export function hardwareAt(port: number, value: number | undefined): Hardware | undefined {
  const sets = (mask: number): boolean => value === undefined || (value & mask) !== 0;
  // OUT (FD),A puts A on both halves of the bus. A row of keys in A is an accident; a small number is short for 7FFD.
  if (port === (value ?? -1) * 256 + 0xfd)
    return value! < KEY_ROWS_FROM && sets(BANK_AND_SCREEN_BITS) ? PAGING : undefined;
  if (port === 0x1ffd) return sets(0x01) ? PLUS2A_PAGING : undefined;
  if (port === PAGING_PORT) return sets(BANK_AND_SCREEN_BITS) ? PAGING : undefined;
  if (port === 0xbffd) return sets(0xff) ? AY : undefined;
  switch (port & 0xff) {
    case 0xff:
      return value === undefined || (value < 0x40 && SCREEN_MODES.includes(value & 7)) ? TIMEX_VIDEO : undefined;
    case 0xf6:
      return sets(0xff) ? TIMEX_AY : undefined;
    case 0xf4:
      return sets(0xff) ? TIMEX_PAGING : undefined;
    default:
      return undefined;
  }
}

/** Whether a model has all that `wanted` adds to a 48K. */
export function canStandIn(model: ModelId, wanted: ModelId): boolean {
  const [has, needs] = [MODELS[model], MODELS[wanted]];
  const hasPaging: boolean = has.paging === needs.paging || (needs.paging === "128" && hasUsr0Mode(model));
  return needs.paging !== "none" && hasPaging && (needs.basic === "ts2068") === (has.basic === "ts2068");
}

export function mostTelling(uses: Iterable<Hardware>): Hardware | undefined {
  const all: Hardware[] = [...uses];
  // Music players write to every sound chip that they know of, and then the commoner machine is the one meant.
  const telling: Hardware[] = all.includes(AY) ? all.filter((use) => use !== TIMEX_AY) : all;
  return telling.sort((a, b) => PRECEDENCE.indexOf(a.model) - PRECEDENCE.indexOf(b.model))[0];
}

/** How far after LD BC,port its OUT (C),A may come. */
const REACH: number = 10;
const [LD_BC, LD_DE, LD_HL, LD_A, OUT_N, PREFIX_ED, OUT_C_A] = [0x01, 0x11, 0x21, 0x3e, 0xd3, 0xed, 0x79];

/** Port writes spelt in the usual ways in machine code. Each takes four or five exact bytes, so chance rarely does. */
export function hardwareInCode(code: Uint8Array): Hardware[] {
  const uses: Set<Hardware | undefined> = new Set();
  let hasSecondScreen: boolean = false;
  for (let at = 0; at + 3 < code.length; at++) {
    const isWriteToFF: boolean = code[at] === LD_A && code[at + 2] === OUT_N && code[at + 3] === 0xff;
    if (isWriteToFF) uses.add(hardwareAt(0xff, code[at + 1]));
    hasSecondScreen ||= (code[at] === LD_HL || code[at] === LD_DE) && code[at + 1] === 0x00 && code[at + 2] === 0x60;
    if (code[at] !== LD_BC || code[at + 1] !== 0xfd) continue;
    const near: Uint8Array = code.subarray(at + 3, at + 3 + REACH);
    const out: number = near.findIndex((byte, i) => byte === PREFIX_ED && near[i + 1] === OUT_C_A);
    if (out < 0) continue;
    const value: number | undefined = near[0] === LD_A ? near[1] : code[at - 2] === LD_A ? code[at - 1] : undefined;
    // The AY's register is chosen at FFFD first, and code often reaches BFFD by changing B alone.
    const use: Hardware | undefined = code[at + 2] === 0xff ? AY : hardwareAt((code[at + 2]! << 8) | 0xfd, value);
    if (use !== PLUS2A_PAGING) uses.add(use);
  }
  // On a Sinclair, FF is the port to write to when any will do. Code for a Timex mode also fills the screen at 6000.
  if (!hasSecondScreen) uses.delete(TIMEX_VIDEO);
  return [...uses].filter((use) => use !== undefined);
}
