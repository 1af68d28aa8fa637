import { LATCH } from "../layout.ts";
import type { Model } from "../models.ts";
import { PAGING_LOCK } from "../port-bits.ts";
import { attributeOffset, bitmapOffset, PAPER_LINES, PAPER_TSTATES } from "../video/display-file.ts";
import type { Memory } from "./memory.ts";

/** The ULA's first fetch is on the bus this long after the first pixel's nominal time. */
const FIRST_FETCH = 2;

export interface UlaFetch {
  readonly line: number;
  readonly column: number;
  readonly isAttribute: boolean;
}

/**
 * The byte that the ULA is fetching, if any. In each eight T-states it takes bitmap, attribute, the next bitmap and
 * the next attribute, then rests. The +2A's bus keeps the last of them.
 */
export function fetchAt(model: Model, sinceFirstPixel: number): UlaFetch | undefined {
  const elapsed = sinceFirstPixel - FIRST_FETCH;
  const line = Math.floor(elapsed / model.lineTStates);
  const along = elapsed % model.lineTStates;
  if (line < 0 || line >= PAPER_LINES || along >= PAPER_TSTATES) return undefined;
  const phase = model.floatingBus === "gate-array" ? Math.min(along & 7, 3) : along & 7;
  return phase > 3 ? undefined : { line, column: (along >> 3) * 2 + (phase >> 1), isAttribute: (phase & 1) !== 0 };
}

function offsetOf({ line, column, isAttribute }: UlaFetch): number {
  return (isAttribute ? attributeOffset(line) : bitmapOffset(line)) + column;
}

/** What is read from a port at which nothing answers. */
export function floatingByte(model: Model, memory: Memory, port: number, sinceFirstPixel: number): number {
  const { bytes } = memory;
  const isGateArray = model.floatingBus === "gate-array";
  if (model.floatingBus === "none") return 0xff;
  if (isGateArray && ((port & 0xf003) !== 1 || bytes[LATCH.p7ffd]! & PAGING_LOCK)) return 0xff;
  const fetch = fetchAt(model, sinceFirstPixel);
  return fetch === undefined ? 0xff : bytes[memory.shownFile() + offsetOf(fetch)]! | (isGateArray ? 1 : 0);
}
