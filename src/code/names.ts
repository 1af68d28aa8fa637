import { checkChoice, checkType } from "../arguments.ts";
import { type RomPlace, romFacts, SYSVAR } from "../basic-rom/index.ts";
import { JszxError } from "../errors.ts";
import { BANK_SIZE, MODEL_IDS, type ModelId } from "../ula/index.ts";
import { type Disassembly, hex } from "../z80/index.ts";
import { parseNumber } from "./numbers.ts";
import { ROUTINES_48 } from "./rom-routines.ts";
import type { CodeSymbol } from "./symbols.ts";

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

/** A symbol with a lower value is far more likely to be a count or a code than an address in the ROM. */
const LOWEST_LABEL = 0x100;
/** How far beyond a name an address is still given as that name and an offset. Only the ROM's main routines have one. */
const REACH = { symbol: 0x400, rom: 0x20 } as const;

/** Where symbols share an address: a routine before its own local label, and either before what a linker made up. */
function rankOf({ name, isLocal }: CodeSymbol): number {
  return (name.startsWith("__") ? 4 : 0) + (name.includes(".") ? 2 : 0) + (isLocal ? 1 : 0);
}

/** The names of one model's ROM routines and system variables, and any symbols that have been added. */
export class Names {
  readonly #basicRom: number;
  readonly #routineAt: ReadonlyMap<number, string>;
  readonly #byName: ReadonlyMap<string, NamedAddress>;
  /** By name in lower case. */
  readonly #symbols: Map<string, CodeSymbol[]> = new Map();
  readonly #symbolAt: Map<number, CodeSymbol> = new Map();
  /** What `parse` has worked out, since a test may ask for one name millions of times. */
  readonly #parsed: Map<string, NamedAddress> = new Map();

  constructor(model: ModelId = "48") {
    const id = checkChoice("The model", model, MODEL_IDS);
    const routines = routinesOf(id);
    this.#basicRom = romFacts(id).basicRom;
    this.#routineAt = new Map(routines.map(([name, { rom, address }]) => [rom * BANK_SIZE + address, name]));
    this.#byName = new Map<string, NamedAddress>([
      ...routines.map(([name, place]) => [keyOf(name), place] as const),
      ...SYSTEM_VARIABLES.map(([name, address]) => [keyOf(name), { address }] as const),
    ]);
  }

  /** Adds an assembler's symbols. Each comes before any name of the ROM's, and replaces an earlier one of its name. */
  add(symbols: readonly CodeSymbol[]): void {
    const replaced = new Set(symbols.map(({ name }) => name));
    const all = [...[...this.#symbols.values()].flat().filter(({ name }) => !replaced.has(name)), ...symbols];
    for (const map of [this.#symbols, this.#symbolAt, this.#parsed]) map.clear();
    for (const symbol of all) {
      const key = symbol.name.toLowerCase();
      if (!this.#symbols.get(key)?.push(symbol)) this.#symbols.set(key, [symbol]);
      const other = this.#symbolAt.get(symbol.value);
      const isLabel = !symbol.isConstant && symbol.value >= LOWEST_LABEL;
      if (isLabel && (!other || rankOf(symbol) < rankOf(other))) this.#symbolAt.set(symbol.value, symbol);
    }
  }

  /** The added symbol that labels an address. */
  symbolAt(address: number): string | undefined {
    return this.#symbolAt.get(address)?.name;
  }

  /** Whether a symbol of exactly this name has been added. */
  hasSymbol(name: string): boolean {
    return this.#symbols.get(name.toLowerCase())?.some((symbol) => symbol.name === name) ?? false;
  }

  /** Such as "CLS" or "FRAMES+1". `rom` is the one that is paged in; by default, BASIC's. */
  of(address: number, rom: number = this.#basicRom): string | undefined {
    if (address < BANK_SIZE) return this.#routineAt.get(rom * BANK_SIZE + address) ?? this.symbolAt(address);
    if (this.#symbolAt.has(address)) return this.symbolAt(address);
    const [name, start] = SYSTEM_VARIABLES.findLast(([, at]) => at <= address) ?? [];
    if (start === undefined || address > LAST_SYSTEM_BYTE) return undefined;
    return address === start ? name : `${name}+${address - start}`;
  }

  /** The name of an address, or of one a little before it: "multiply+3". */
  near(address: number, rom?: number): string | undefined {
    const isInRom = address < BANK_SIZE;
    if (!isInRom && this.#symbolAt.size === 0) return undefined;
    const lowest = isInRom ? Math.max(0, address - REACH.rom) : Math.max(BANK_SIZE, address - REACH.symbol);
    for (let at = address; at >= lowest; at--) {
      const name = isInRom ? this.of(at, rom) : this.symbolAt(at);
      if (name) return at === address ? name : `${name}+${address - at}`;
    }
    return undefined;
  }

  /** An address for a message: "multiply+3 ($8003)". */
  describe(address: number, rom?: number): string {
    const name = this.near(address, rom);
    return name ? `${name} ($${hex(address)})` : `$${hex(address)}`;
  }

  /** An instruction's text, with an added symbol in place of the address that it names. */
  inText({ text, word }: Pick<Disassembly, "text" | "word">): string {
    const name = word === undefined ? undefined : this.symbolAt(word);
    return name ? text.replace(`$${hex(word!)}`, () => name) : text;
  }

  /** Reads an address as people write it: in decimal, in hexadecimal, or by name, and with an offset or not. */
  parse(text: string): NamedAddress {
    const known = this.#parsed.get(text);
    if (known) return known;
    const place = this.#evaluate(checkType("An address as text", text, "string"));
    const shown = JSON.stringify(text.slice(0, 40));
    if (place.address > 0xffff)
      throw new JszxError(`${shown} is past the end of memory: addresses run from 0 to 65535.`);
    if (place.address >= 0) return this.#parsed.set(text, place).get(text)!;
    const message = `${shown} is not an address${this.#suggestion(text)}. Write one as 32768, as $8000 or 0x8000, or by name, as FRAMES.`;
    throw new JszxError(message, { code: "unknown-name" });
  }

  /** Reads a number, which may be negative, or a name for one. */
  value(text: string): number {
    const value = text.trim().startsWith("-") ? -parseNumber(text.replace("-", "")) : this.#evaluate(text).address;
    if (!Number.isNaN(value)) return value;
    const message = `${JSON.stringify(text.slice(0, 40))} is not a number${this.#suggestion(text)}. Write one as 42, -1, $2A or 0x2A.`;
    throw new JszxError(message, { code: "unknown-name" });
  }

  #suggestion(text: string): string {
    if (this.#symbols.size === 0) return "";
    const start = text.trim().toLowerCase().slice(0, 3);
    const alike = [...this.#symbols].filter(([key]) => key.includes(start)).map(([, [symbol]]) => symbol!.name);
    return ` or a symbol${alike.length > 0 ? ` (there is ${alike.slice(0, 3).join(", ")})` : ""}`;
  }

  /** The address is NaN if the text cannot be read. */
  #evaluate(text: string): NamedAddress {
    const whole = this.#find(text.trim());
    const [, base, sign, offset] = /^(.+)([+-])([^+-]+)$/.exec(text) ?? [];
    if (!Number.isNaN(whole.address) || base === undefined) return whole;
    const place = this.#find(base.trim());
    return { ...place, address: place.address + (sign === "+" ? 1 : -1) * this.#find(offset!.trim()).address };
  }

  #find(name: string): NamedAddress {
    // A C compiler puts an underscore before each name.
    const alike = this.#symbols.get(name.toLowerCase()) ?? this.#symbols.get(`_${name.toLowerCase()}`);
    if (!alike) return this.#byName.get(keyOf(name)) ?? { address: parseNumber(name) };
    const preferring = (list: CodeSymbol[], test: (symbol: CodeSymbol) => boolean): CodeSymbol[] =>
      list.some(test) ? list.filter(test) : list;
    const exact = preferring(alike, (symbol) => symbol.name === name);
    const values = [...new Set(preferring(exact, ({ isLocal }) => !isLocal).map(({ value }) => value))];
    if (values.length === 1) return { address: values[0]! };
    const places = values.slice(0, 5).map((value) => `$${hex(value)}`);
    throw new JszxError(`${values.length} symbols are named "${name}" (${places.join(", ")}). Give the address.`);
  }
}
