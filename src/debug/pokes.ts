import { badArgument, checkType } from "../arguments.ts";
import { Names, parseNumber } from "../code/index.ts";
import { JszxError } from "../errors.ts";
import type { Machine } from "../machine/index.ts";
import { BANK_SIZE } from "../ula/index.ts";
import { checkMachine } from "./time.ts";

export interface Poke {
  readonly address: number;
  /** Undefined where a POK file leaves it to the user, as for a number of lives. */
  readonly value: number | undefined;
  /** The 128K bank to poke, wherever that is paged. Without one, whatever is at the address. */
  readonly bank?: number;
}

/** One cheat of a POK file. */
export interface Trainer {
  readonly name: string;
  readonly pokes: readonly Poke[];
}

const ANY_BANK = 8;
const ASK_THE_USER = 256;

/** Reads POKEs as magazines print them, `POKE 35899,0: POKE 35900,201`, or as `$8C3B=0`. More values fill on upwards. */
export function parsePokes(text: string, names: Names = new Names()): Poke[] {
  const parts = checkType("The text of parsePokes", text, "string")
    .split(/[:;\n]/)
    .filter((part) => part.trim() !== "");
  return (parts.length > 0 ? parts : [""]).flatMap((part) => {
    const [where = "", ...values] = part.replace(/^\s*poke(?![a-z_])\s*/i, "").split(/[=,]/);
    const shown = JSON.stringify(part.trim().slice(0, 40));
    if (values.length === 0) throw new JszxError(`${shown} is not a POKE. Give an address and a value, as 23609=50.`);
    const { address } = names.parse(where.trim());
    if (address + values.length > 0x10000) throw new JszxError(`${shown} runs past the end of memory.`);
    return values.map((valueText, offset) => {
      const value = parseNumber(valueText);
      if (!(value <= 0xff)) throw new JszxError(`${shown} has a value that is not a byte. Give one from 0 to 255.`);
      return { address: address + offset, value };
    });
  });
}

function pokeOnLine(line: string, refuse: (why: string) => never): Poke {
  const numbers = line.slice(1).trim().split(/\s+/).map(parseNumber);
  const [bank, address, value] = numbers as [number, number, number];
  if (numbers.length < 3 || numbers.some(Number.isNaN)) refuse("it should give a bank, an address and a value");
  if (bank > 0xf) refuse(`there is no bank ${bank}`);
  if (address > 0xffff) refuse(`there is no address ${address}`);
  if (value > ASK_THE_USER) refuse(`${value} is not a byte`);
  return { address, value: value === ASK_THE_USER ? undefined : value, ...(bank & ANY_BANK ? {} : { bank }) };
}

/** The text of a POK file: N names a trainer, M and Z are its POKEs, and Y is the end. */
export function parseTrainers(text: string): Trainer[] {
  const lines = text.split(/\r\n?|\n/).map((line) => line.replace(/[\p{Cc}\p{Cf}\ufffd]/gu, " ").trim());
  // Whatever stands above the first trainer's name is a title, and may begin with any letter.
  const firstPoke = lines.findIndex((line) => /^[MZ]\s*\d+\s+[\d$#]/i.test(line));
  const start = lines.findLastIndex((line, index) => index < firstPoke && /^N/i.test(line));
  const trainers: { name: string; pokes: Poke[] }[] = [];
  for (const [index, line] of lines.entries()) {
    if (index < start || line === "") continue;
    const refuse = (why: string): never => {
      throw new JszxError(`Line ${index + 1} of this POK file cannot be read: ${why}.`);
    };
    const kind = line[0]!.toUpperCase();
    if (kind === "Y") break;
    if (kind === "N") trainers.push({ name: line.slice(1).trim() || "Unnamed", pokes: [] });
    else if (kind === "M" || kind === "Z") {
      (trainers.at(-1) ?? refuse("a trainer's name, after N, must come first")).pokes.push(pokeOnLine(line, refuse));
    } else refuse("it begins with none of N, M, Z and Y");
  }
  const usable = trainers.filter(({ pokes }) => pokes.length > 0);
  if (usable.length === 0) throw new JszxError("This POK file has no POKEs in it.");
  return usable;
}

/** Makes all the POKEs, or throws and makes none. `answer` is the value for any that leave it to the user. */
export function applyPokes(machine: Machine, pokes: readonly Poke[], answer?: number): void {
  const { board, model } = checkMachine("applyPokes", machine);
  if (!Array.isArray(pokes)) throw badArgument("The pokes of applyPokes", "a list, such as parsePokes gives", pokes);
  const isBanked = model.ramBanks.length > 3;
  const checked = pokes.map(({ address, value = answer, bank }) => {
    const refuse = (why: string): never => {
      throw new JszxError(`Cannot poke ${address}: ${why}.`);
    };
    if (value === undefined || value !== (value & 0xff)) refuse("it needs a value from 0 to 255");
    // Files for the 48K often give a bank all the same, and it means nothing there.
    if (isBanked && bank !== undefined) return { address, value: value!, bank };
    if (board.pagedRom(address) !== undefined) refuse("that is in the ROM, and RAM begins at 16384");
    if (model.ramBanks.length === 1 && address >= 2 * BANK_SIZE) refuse("a 16K Spectrum has no memory there");
    return { address, value: value! };
  });
  for (const { address, value, bank } of checked) {
    machine.apply({ kind: "poke", address, bytes: Uint8Array.of(value), bank });
  }
}
