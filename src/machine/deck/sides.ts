import type { Tape } from "../../tape/index.ts";
import type { FileRequest } from "./rom-routines.ts";

/** One of the tapes of a title that has several. */
export interface Side {
  readonly name: string;
  readonly tape: Tape;
}

export interface Sides {
  readonly all: readonly Side[];
  /** The index of the one that is in the deck. */
  readonly current: number;
}

/** The index of another side that has a file of the wanted name and type: a later one if possible. */
export function sideWithFile({ all, current }: Sides, { name, type }: FileRequest): number | undefined {
  const others = all.map((_, step) => (current + step) % all.length).slice(1);
  return others.find((index) =>
    all[index]!.tape.files.some((file) => file.type === type && !file.capture && file.header!.name === name),
  );
}
