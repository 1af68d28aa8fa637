import { type RomPlace, romFacts, SYSVAR } from "../../basic-rom/index.ts";
import { JszxError } from "../../errors.ts";
import { BANK_SIZE, type ModelId } from "../../ula/index.ts";
import { ROUTINES_48 } from "./routines.ts";

/** An address; and if it is known by a name in one ROM, which. */
export interface NamedAddress {
  readonly address: number;
  readonly rom?: number;
}

const SYSTEM_VARIABLES: readonly (readonly [string, number])[] = Object.entries(SYSVAR);
const LAST_SYSTEM_BYTE = SYSVAR.P_RAMT + 1;
/** The restarts, and the character set. The TS2068's ROM is rearranged, but has these where the Spectrum does. */
const isEverywhere = (address: number): boolean => address <= 0x38 || address === ROUTINES_48["CHAR-SET"];

function routinesOf(model: ModelId): (readonly [string, RomPlace])[] {
  const { basicRom, tape, dialect, keyWait, commandRun, statement } = romFacts(model);
  const all = Object.entries(ROUTINES_48);
  const shared = dialect === "ts2068" ? all.filter(([, address]) => isEverywhere(address)) : all;
  const inBasicRom = shared.map(([name, address]) => [name, { rom: basicRom, address }] as const);
  if (dialect === "48") return inBasicRom;
  const shift = tape.start - ROUTINES_48["SA-BYTES"]!;
  const onTape = all.filter(([, address]) => address + shift >= tape.start && address + shift < tape.end);
  return [
    ...inBasicRom,
    ...onTape.map(([name, address]) => [name, { rom: tape.rom, address: address + shift }] as const),
    ["KEY-WAIT", keyWait[0]!],
    ["COMMAND-RUN", commandRun[0]!],
    ["STATEMENT", statement[0]!],
  ];
}

/** Names are matched in any case, and whatever joins their words. */
const keyOf = (name: string): string => name.toUpperCase().replace(/[-_ ]/g, "");

/** A whole number in decimal, or in hexadecimal as $5C00, #5C00, 0x5C00 or 5C00h. NaN for anything else. */
export function parseNumber(text: string): number {
  const [, decimal, prefixed, suffixed] = /^(?:(\d+)|(?:\$|#|&|0x)([\da-f]+)|([\da-f]+)h)$/i.exec(text.trim()) ?? [];
  return decimal ? Number(decimal) : Number.parseInt(prefixed ?? suffixed ?? "", 16);
}

/** The names of one model's ROM routines and system variables. */
export class Names {
  readonly #basicRom: number;
  readonly #routineAt: ReadonlyMap<number, string>;
  readonly #byName: ReadonlyMap<string, NamedAddress>;

  constructor(model: ModelId = "48") {
    const routines = routinesOf(model);
    this.#basicRom = romFacts(model).basicRom;
    this.#routineAt = new Map(routines.map(([name, { rom, address }]) => [rom * BANK_SIZE + address, name]));
    this.#byName = new Map<string, NamedAddress>([
      ...routines.map(([name, place]) => [keyOf(name), place] as const),
      ...SYSTEM_VARIABLES.map(([name, address]) => [keyOf(name), { address }] as const),
    ]);
  }

  /** Such as "CLS" or "FRAMES+1". `rom` is the one that is paged in; by default, BASIC's. */
  of(address: number, rom: number = this.#basicRom): string | undefined {
    if (address < BANK_SIZE) return this.#routineAt.get(rom * BANK_SIZE + address);
    const [name, start] = SYSTEM_VARIABLES.findLast(([, at]) => at <= address) ?? [];
    if (start === undefined || address > LAST_SYSTEM_BYTE) return undefined;
    return address === start ? name : `${name}+${address - start}`;
  }

  /** Reads an address as people write it: in decimal, in hexadecimal, or by name. */
  parse(text: string): NamedAddress {
    const [, base = text, offset = "0"] = (!this.#byName.has(keyOf(text)) && /^(.+)\+(\d+)$/.exec(text.trim())) || [];
    const named = this.#byName.get(keyOf(base));
    const address = (named?.address ?? parseNumber(base)) + Number(offset);
    if (address <= 0xffff) return { ...named, address };
    const shown = JSON.stringify(text.slice(0, 40));
    if (address > 0xffff) throw new JszxError(`${shown} is past the end of memory: addresses run from 0 to 65535.`);
    throw new JszxError(`${shown} is not an address. Write one as 32768, as $8000 or 0x8000, or by name, as FRAMES.`);
  }
}
