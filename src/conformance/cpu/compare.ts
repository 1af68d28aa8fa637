import { hex } from "../../z80/index.ts";
import type { Difference } from "../result.ts";

/** Named numbers: registers, flip-flops, bytes of memory. */
export type Values = Record<string, number>;

export interface BusEvent {
  tstate: number;
  kind: string;
  address: number;
  value?: number | undefined;
}

/** What a case expects, or what happened. */
export interface Outcome {
  values: Values;
  tstates: number;
  events: BusEvent[];
}

function describeValues(what: string, expected: number, actual: number): Difference {
  const digits = Math.max(expected, actual) > 0xff ? 4 : 2;
  return { what, expected: hex(expected, digits), actual: hex(actual, digits) };
}

function describeEvent(event: BusEvent | undefined): string {
  if (!event) return "nothing";
  const value = event.value === undefined ? "" : ` ${hex(event.value, 2)}`;
  return `${event.kind} ${hex(event.address, 4)}${value} at T ${event.tstate}`;
}

function sameEvent(a: BusEvent | undefined, b: BusEvent | undefined): boolean {
  return a?.tstate === b?.tstate && a?.kind === b?.kind && a?.address === b?.address && a?.value === b?.value;
}

/** Every expected value that is wrong, and the first bus event that is: those after it would only repeat the news. */
export function compare(expected: Outcome, actual: Outcome): Difference[] {
  const differences: Difference[] = [];
  for (const what in expected.values) {
    const [wanted, found] = [expected.values[what], actual.values[what]];
    if (wanted !== found) differences.push(describeValues(what, wanted!, found!));
  }
  if (expected.tstates !== actual.tstates) {
    differences.push({ what: "T-states", expected: String(expected.tstates), actual: String(actual.tstates) });
  }
  for (let n = 0; n < Math.max(expected.events.length, actual.events.length); n++) {
    const [wanted, found] = [expected.events[n], actual.events[n]];
    if (sameEvent(wanted, found)) continue;
    differences.push({ what: `bus event ${n + 1}`, expected: describeEvent(wanted), actual: describeEvent(found) });
    break;
  }
  return differences;
}

export function memoryName(address: number): string {
  return `(${hex(address, 4)})`;
}
