import { JszxError } from "../../errors.ts";
import type { BusEvent, Values } from "./compare.ts";

/** One entry of `tests.in` or of `tests.expected`, which differ only in that the second has events. */
export interface FuseRecord {
  name: string;
  events: BusEvent[];
  registers: Values;
  tstates: number;
  memory: Map<number, number>;
}

/** Editions before 2016 lack the last. */
const WORDS: readonly string[] = "af bc de hl altAf altBc altDe altHl ix iy sp pc memptr".split(" ");
const BYTES: readonly string[] = ["i", "r", "iff1", "iff2", "im", "halted"];

const EVENT: RegExp = /^\d+ [MP][RWC] [\da-f]{4}( [\da-f]{2})?$/i;
const WORD_LINE: RegExp = /^[\da-f]{4}( [\da-f]{4}){11,12}$/i;
const BYTE_LINE: RegExp = /^[\da-f]{2} [\da-f]{2} [01] [01] [012] [01] \d{1,6}$/i;
const MEMORY_LINE: RegExp = /^[\da-f]{1,4}( [\da-f]{1,2})* -1$/i;
const END: string = "-1";

function linesOf(text: string): string[] {
  return text.split("\n").map((line) => line.trim().replace(/\s+/g, " "));
}

/** Which of the two files this is, by what follows the first case's name. */
export function fuseFileKind(start: string): "in" | "expected" | undefined {
  const second = linesOf(start).filter((line) => line !== "")[1] ?? "";
  return WORD_LINE.test(second) ? "in" : EVENT.test(second) ? "expected" : undefined;
}

function numbers(line: string): number[] {
  return line.split(" ").map((field) => Number.parseInt(field, 16));
}

function parseEvent(line: string): BusEvent {
  const [, , address, value] = numbers(line);
  return { tstate: Number.parseInt(line, 10), kind: line.split(" ")[1]!, address: address!, value };
}

export function parseFuseFile(text: string, fileName: string): FuseRecord[] {
  const lines = linesOf(text);
  let at = 0;
  const take = (pattern: RegExp): string | undefined => (pattern.test(lines[at] ?? "") ? lines[at++] : undefined);
  const need = (pattern: RegExp): string => {
    const line = take(pattern);
    if (line === undefined) throw new JszxError(`Line ${at + 1} of ${fileName} is cut off or not in Fuse's format.`);
    return line;
  };
  const records: FuseRecord[] = [];
  while (at < lines.length) {
    const name = lines[at++]!;
    if (name === "" || name === END) continue;
    const record: FuseRecord = { name, events: [], registers: {}, tstates: 0, memory: new Map() };
    for (let line = take(EVENT); line; line = take(EVENT)) record.events.push(parseEvent(line));
    for (const [n, value] of numbers(need(WORD_LINE)).entries()) record.registers[WORDS[n]!] = value;
    const rest = need(BYTE_LINE);
    for (const [n, value] of numbers(rest).slice(0, -1).entries()) record.registers[BYTES[n]!] = value;
    record.tstates = Number(rest.split(" ").at(-1));
    for (let line = take(MEMORY_LINE); line; line = take(MEMORY_LINE)) {
      const [start, ...bytes] = numbers(line).slice(0, -1);
      for (const [n, byte] of bytes.entries()) record.memory.set((start! + n) & 0xffff, byte);
    }
    records.push(record);
  }
  return records;
}
