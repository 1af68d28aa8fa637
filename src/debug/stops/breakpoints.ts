import { badArgument } from "../../arguments.ts";
import { JszxError } from "../../errors.ts";
import type { Machine } from "../../machine/index.ts";
import { hex } from "../../z80/index.ts";
import { together } from "../time.ts";
import { locationsOf, onStatement } from "./locations.ts";

/** Something to stop for. */
export type Breakpoint =
  /** Before the instruction at an address, whatever is paged in there; or only in one ROM. */
  | { readonly kind: "address"; readonly address: number; readonly rom?: number }
  /** After an instruction has written to an address. */
  | { readonly kind: "write"; readonly address: number }
  /** After an IN from a port, or an OUT to it. A port below 256 stands for any with that low byte. */
  | { readonly kind: "in" | "out"; readonly port: number }
  /** Before the first statement of a BASIC line. */
  | { readonly kind: "line"; readonly line: number }
  /** Before any BASIC statement. */
  | { readonly kind: "statement" };

/** The editor stops at 9999, but a program may have been altered to go as far as this. */
const LAST_LINE = 16_383;

const KINDS: readonly Breakpoint["kind"][] = ["address", "write", "in", "out", "line", "statement"];

function checkKind(breakpoint: Breakpoint): void {
  if (!KINDS.includes(breakpoint?.kind)) {
    throw badArgument("The kind of a breakpoint", `one of ${KINDS.join(", ")}`, breakpoint?.kind);
  }
}

export function describeBreakpoint(breakpoint: Breakpoint): string {
  checkKind(breakpoint);
  switch (breakpoint.kind) {
    case "address":
      return `address $${hex(breakpoint.address)}`;
    case "write":
      return `a write to $${hex(breakpoint.address)}`;
    case "line":
      return `line ${breakpoint.line}`;
    case "statement":
      return "a BASIC statement";
    default: {
      const port = `port $${hex(breakpoint.port, breakpoint.port > 0xff ? 4 : 2)}`;
      return breakpoint.kind === "in" ? `an IN from ${port}` : `an OUT to ${port}`;
    }
  }
}

function within(what: string, value: number, last: number): number {
  if (Number.isInteger(value) && value >= 0 && value <= last) return value;
  throw new JszxError(`There is no ${what} ${value}: give a whole number from 0 to ${last}.`, { code: "bad-argument" });
}

function watchAddress(machine: Machine, address: number, rom: number | undefined, hit: () => void): () => void {
  const { board } = machine;
  const check = (): void => {
    if (board.cpu.pc === address && (rom === undefined || board.pagedRom(address) === rom)) hit();
  };
  return together(locationsOf(board, address).map((location) => machine.trap(location, check)));
}

function watchWrites(machine: Machine, address: number, hit: () => void): () => void {
  const { board } = machine;
  const locations = locationsOf(board, address);
  for (const location of locations) board.addWatch(location);
  const release = machine.intercept((run, until) => {
    const end = run(until);
    if (end === "watch" && board.lastWatched === board.locate(address)) hit();
    return end;
  });
  return together([release, ...locations.map((location) => (): void => board.removeWatch(location))]);
}

function watchPort(machine: Machine, kind: "in" | "out", wanted: number, hit: () => void): () => void {
  const { board } = machine;
  let isSeen = false;
  const look = (port: number, value: number): number => {
    if ((wanted > 0xff ? port : port & 0xff) === wanted) {
      isSeen = true;
      board.pause();
    }
    return value;
  };
  const release = machine.intercept((run, until) => {
    const end = run(until);
    if (!isSeen) return end;
    isSeen = false;
    hit();
    // To anything further out, "watch" would mean a write.
    return end === "watch" ? "limit" : end;
  });
  const hook = { lowByte: wanted & 0xff, ...(kind === "in" ? { read: look } : { write: look }) };
  return together([release, board.hookPorts(hook)]);
}

/** Calls `hit` whenever the machine comes to a breakpoint, until the function that it gives is called. */
export function watchFor(machine: Machine, breakpoint: Breakpoint, hit: () => void): () => void {
  checkKind(breakpoint);
  switch (breakpoint.kind) {
    case "address":
      return watchAddress(machine, within("address", breakpoint.address, 0xffff), breakpoint.rom, hit);
    case "write":
      return watchWrites(machine, within("address", breakpoint.address, 0xffff), hit);
    case "in":
    case "out":
      return watchPort(machine, breakpoint.kind, within("port", breakpoint.port, 0xffff), hit);
    case "line": {
      const wanted = within("line", breakpoint.line, LAST_LINE);
      return onStatement(machine, (line, statement) => line === wanted && statement === 1 && hit());
    }
    case "statement":
      return onStatement(machine, hit);
  }
}
