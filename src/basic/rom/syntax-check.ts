import { CODE, type Dialect, NUMBER_SIZE, scanLine, TOKEN } from "../../basic-rom/index.ts";
import { joinBytes, toBinaryString } from "../../bytes.ts";
import type { HiddenNumbers } from "../hidden-numbers.ts";
import { type Scan, ScratchRom } from "./scratch-rom.ts";

/** The ROM's word on a typed line. */
export interface SyntaxResult {
  /** Those that the ROM hides in it. If it rejects the line, those that it would give each literal by itself. */
  readonly numbers: HiddenNumbers;
  /** The value of ERR_NR, and the index of the typed byte where the ROM gave up. */
  readonly error?: { readonly errNr: number; readonly at: number };
}

/** The editor asks about the same lines again at every keystroke. */
const MOST_REMEMBERED = 20_000;
/** A name, so that its digits are passed over, or a literal. */
const NAME_OR_LITERAL = /[a-z][a-z\d ]*|(\xc4[01]*|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)/gi;

function compare(typed: Uint8Array, { bytes, error }: Scan): SyntaxResult {
  const numbers = new Map<number, Uint8Array[]>();
  let errorAt = 0;
  for (let index = 0, at = 0; at <= bytes.length; ) {
    if (error && at <= error.at) errorAt = index;
    if (bytes[at] === CODE.number && typed[index] !== CODE.number) {
      numbers.set(index, [bytes.slice(at + 1, at + 1 + NUMBER_SIZE)]);
      at += 1 + NUMBER_SIZE;
    } else {
      index++;
      at++;
    }
  }
  return error ? { numbers, error: { errNr: error.errNr, at: Math.min(errorAt, typed.length) } } : { numbers };
}

const checkers = new Map<Dialect, Promise<SyntaxChecker>>();

/** Asks one dialect's ROM whether it accepts lines, and how it rounds their numbers. */
export class SyntaxChecker {
  private readonly remembered: Map<string, SyntaxResult> = new Map();

  private constructor(
    private readonly rom: ScratchRom,
    readonly dialect: Dialect,
  ) {}

  static for(dialect: Dialect): Promise<SyntaxChecker> {
    let checker = checkers.get(dialect);
    if (!checker) {
      checker = ScratchRom.create(dialect).then((rom) => new SyntaxChecker(rom, dialect));
      checkers.set(dialect, checker);
      // A page may fail to fetch the ROM now, and succeed later.
      checker.catch(() => checkers.delete(dialect));
    }
    return checker;
  }

  accepts(typed: Uint8Array): boolean {
    return this.rom.scan(typed).error === undefined;
  }

  check(typed: Uint8Array): SyntaxResult {
    const key = toBinaryString(typed);
    let result = this.remembered.get(key);
    if (result) return result;
    result = compare(typed, this.rom.scan(typed));
    if (result.error) result = { error: result.error, numbers: this.literals(typed, key) };
    if (this.remembered.size >= MOST_REMEMBERED) this.remembered.clear();
    this.remembered.set(key, result);
    return result;
  }

  private literals(typed: Uint8Array, text: string): HiddenNumbers {
    const numbers = new Map<number, readonly Uint8Array[]>();
    const code = scanLine(typed, this.dialect)
      .map(({ kind, from, to }) => (kind === "character" || kind === "keyword" ? text[from] : ":".repeat(to - from)))
      .join("");
    for (const { 1: literal, index } of code.matchAll(NAME_OR_LITERAL)) {
      if (!literal) continue;
      const alone = joinBytes([[TOKEN.PRINT], typed.subarray(index, index + literal.length)]);
      const value = compare(alone, this.rom.scan(alone)).numbers.get(alone.length);
      if (value) numbers.set(index + literal.length, value);
    }
    return numbers;
  }
}
