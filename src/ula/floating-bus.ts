import type { Model } from "./models.ts";
import { attributeOffset, bitmapOffset, PAPER_LINES, PAPER_TSTATES } from "./video/display-file.ts";

/** The ULA's first fetch is on the bus this long after the first pixel's nominal time. */
const FIRST_FETCH = 2;

/**
 * The offset in the display file of the byte that the ULA is fetching, if any. In each eight T-states it takes
 * bitmap, attribute, the next bitmap and the next attribute, then rests. The +2A's bus keeps the last of them.
 */
export function fetchedOffset(model: Model, sinceFirstPixel: number): number | undefined {
  const elapsed = sinceFirstPixel - FIRST_FETCH;
  const line = Math.floor(elapsed / model.lineTStates);
  const along = elapsed % model.lineTStates;
  if (line < 0 || line >= PAPER_LINES || along >= PAPER_TSTATES) return undefined;
  const phase = model.chip === "gate-array" ? Math.min(along & 7, 3) : along & 7;
  if (phase > 3) return undefined;
  const column = (along >> 3) * 2 + (phase >> 1);
  return (phase & 1 ? attributeOffset(line) : bitmapOffset(line)) + column;
}
