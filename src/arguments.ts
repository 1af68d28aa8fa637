/** Checks for what callers pass to the public API. Each gives the value back in its usual form, or throws. */
import { JszxError } from "./errors.ts";

const LONGEST_SHOWN = 40;

function shown(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.slice(0, LONGEST_SHOWN));
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  const kind = value.constructor?.name ?? "Object";
  return `${/^[AEIO]/.test(kind) ? "an" : "a"} ${kind}`;
}

/** `name` says whose argument it is, as "The count of runFrames". */
export function badArgument(name: string, expected: string, value: unknown): JszxError {
  return new JszxError(`${name} must be ${expected}, not ${shown(value)}.`, { code: "bad-argument" });
}

export function checkWhole(name: string, value: unknown, min: number, max: number = Infinity): number {
  if (Number.isInteger(value) && (value as number) >= min && (value as number) <= max) return value as number;
  throw badArgument(name, `a whole number from ${min} ${max === Infinity ? "up" : `to ${max}`}`, value);
}

/** A fraction is as good as the next whole number, so that a count can be worked out from seconds. */
export function checkCount(name: string, value: unknown): number {
  if (typeof value === "number" && value >= 0) return value;
  throw badArgument(name, "a number from 0 up", value);
}

/** Infinity means no limit. */
export function checkSeconds(name: string, value: unknown): number {
  if (typeof value === "number" && value >= 0) return value;
  throw badArgument(name, "a number of seconds", value);
}

/** The choice that a string or a number spells, in any case. */
export function checkChoice<Choice extends string>(name: string, value: unknown, choices: readonly Choice[]): Choice {
  if (choices.includes(value as Choice)) return value as Choice;
  const spelt = typeof value === "string" || typeof value === "number" ? String(value).toLowerCase() : undefined;
  const choice = choices.find((each) => each.toLowerCase() === spelt);
  if (choice !== undefined) return choice;
  throw badArgument(name, `one of ${choices.map(shown).join(", ")}`, value);
}

export function checkType<Value>(
  name: string,
  value: Value,
  type: "string" | "boolean" | "function" | "object",
): Value {
  if (typeof value === type && value !== null) return value;
  throw badArgument(name, type === "boolean" ? "true or false" : `${type === "object" ? "an" : "a"} ${type}`, value);
}

/** Takes a Uint8Array, an ArrayBuffer or an array of bytes. */
export function checkBytes(name: string, value: unknown): Uint8Array {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  if (Array.isArray(value))
    return Uint8Array.from(value, (byte) =>
      checkWhole(`Each byte of ${name[0]!.toLowerCase()}${name.slice(1)}`, byte, 0, 0xff),
    );
  throw badArgument(
    name,
    typeof value === "string" ? "bytes (read the file first)" : "bytes, such as a Uint8Array",
    value,
  );
}

/** Takes anything that can be iterated, and one string for a list of one. */
export function checkList(name: string, value: unknown): unknown[] {
  if (typeof value === "string") return [value];
  if (typeof (value as Iterable<unknown>)?.[Symbol.iterator] === "function") return [...(value as Iterable<unknown>)];
  throw badArgument(name, "a list", value);
}

/** A list of choices. `name` is a plural with no article, as "keys of setKeys". */
export function checkChoices<Choice extends string>(
  name: string,
  values: unknown,
  choices: readonly Choice[],
): Choice[] {
  return checkList(`The ${name}`, values).map((value) => checkChoice(`Each of the ${name}`, value, choices));
}

/** A number is taken for its digits. */
export function checkText(name: string, value: string): string {
  return checkType(name, typeof value === "number" ? String(value) : value, "string");
}

export function checkTapeArgument(functionName: string, tape: { blocks: readonly unknown[] }): void {
  if (Array.isArray(tape?.blocks)) return;
  throw badArgument(`The tape of ${functionName}`, "a Tape, such as readTape gives", tape);
}
