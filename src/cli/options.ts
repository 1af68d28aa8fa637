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

export function machineOption(): Option {
  return new Option("--machine <model>", "the model; default: chosen from the file").choices(MODEL_IDS);
}
