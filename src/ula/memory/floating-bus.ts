import { LATCH } from "../layout.ts";
import type { Model } from "../models.ts";
import { PAGING_LOCK } from "../port-bits.ts";
import { attributeOffset, bitmapOffset, PAPER_COLUMNS, PAPER_LINES, PAPER_TSTATES } from "../video/display-file.ts";
import type { Memory } from "./memory.ts";

/** The ULA's first fetch is on the bus this long after the first pixel's nominal time. */
const FIRST_FETCH = 2;

export const NO_FETCH = -1;

/**
 * The byte that the ULA is fetching: twice the number of its cell, counted across and then down, plus one for an
 * attribute. In each eight T-states it takes bitmap, attribute, the next bitmap and the next attribute, then rests.
 */
export function fetchAt({ lineTStates }: Model, sinceFirstPixel: number): number {
  const elapsed = sinceFirstPixel - FIRST_FETCH;
  if (elapsed < 0) return NO_FETCH;
  const line = (elapsed / lineTStates) | 0;
  const along = elapsed - line * lineTStates;
  if (line >= PAPER_LINES || along >= PAPER_TSTATES || along & 4) return NO_FETCH;
  return line * 2 * PAPER_COLUMNS + (along >> 3) * 4 + (along & 3);
}

function offsetOf(fetch: number): number {
  const cell = fetch >> 1;
  const line = (cell / PAPER_COLUMNS) | 0;
  return (fetch & 1 ? attributeOffset(line) : bitmapOffset(line)) + (cell % PAPER_COLUMNS);
}

/** When the ULA made its latest fetch, counted as `sinceFirstPixel` is. Before the paper, it has made none. */
function latestFetchTime({ lineTStates }: Model, sinceFirstPixel: number): number | undefined {
  const elapsed = sinceFirstPixel - FIRST_FETCH;
  if (elapsed < 0) return undefined;
  const lineStart = Math.min(Math.floor(elapsed / lineTStates), PAPER_LINES - 1) * lineTStates;
  const along = Math.min(elapsed - lineStart, PAPER_TSTATES - 1);
  return FIRST_FETCH + lineStart + (along & ~7) + Math.min(along & 7, 3);
}

/** The +2A's bus keeps the last byte that went to or from contended RAM, for the picture or for the CPU. */
export function heldLocation(model: Model, memory: Memory, tstate: number, firstPixel: number): number {
  const fetched = latestFetchTime(model, tstate - firstPixel);
  const access = memory.lastAccess;
  if (fetched === undefined || access.tstate > firstPixel + fetched) return access.location;
  return memory.shownFile() + offsetOf(fetchAt(model, fetched));
}

/** What is read from a port at which nothing answers. */
export function floatingByte(model: Model, memory: Memory, port: number, tstate: number, firstPixel: number): number {
  const { bytes } = memory;
  if (model.floatingBus === "gate-array") {
    const floats = (port & 0xf003) === 1 && !(bytes[LATCH.p7ffd]! & PAGING_LOCK);
    return floats ? (bytes[heldLocation(model, memory, tstate, firstPixel)] ?? 0xff) | 1 : 0xff;
  }
  const fetch = model.floatingBus === "ula" ? fetchAt(model, tstate - firstPixel) : NO_FETCH;
  return fetch === NO_FETCH ? 0xff : bytes[memory.shownFile() + offsetOf(fetch)]!;
}
