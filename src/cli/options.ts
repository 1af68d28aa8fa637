import { InvalidArgumentError, Option } from "commander";
import { MODEL_IDS } from "../index.ts";

/** A parser for a whole number, in decimal or as 0x… or $… in hex. */
export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text: string): number => {
    const value = /^(\d+|(0x|\$)[\da-f]+)$/i.test(text) ? Number(text.replace("$", "0x")) : Number.NaN;
    if (value >= min && value <= max) return value;
    throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
  };
}

/** A parser for an option that may be given more than once, and then is a list. */
export function repeated(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

/** `--file N`. Files are counted from 1, as `tape list` counts them. */
export function fileOption(what: string): Option {
  return new Option("--file <n>", `${what}, by its number in jszx tape list`).argParser(wholeNumber(1, 2 ** 31 - 1));
}

export function machineOption(): Option {
  return new Option("--machine <model>", "the model; default: chosen from the file").choices(MODEL_IDS);
}
