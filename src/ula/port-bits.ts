import type { Model } from "./models.ts";

/** Port FE. */
export const BORDER_BITS = 0x07;
export const MIC_BIT = 0x08;
export const SPEAKER_BIT = 0x10;
export const EAR_BIT = 0x40;

/** Port 7FFD. */
export const SHADOW_SCREEN = 0x08;
export const PAGING_LOCK = 0x20;
export const PAGING_DECODE: Readonly<Partial<Record<Model["paging"], { mask: number; value: number }>>> = {
  "128": { mask: 0x8002, value: 0x0000 },
  plus2a: { mask: 0xc002, value: 0x4000 },
};

/** Timex port FF. */
export const TIMEX = { secondFile: 0x01, hiColour: 0x02, hiRes: 0x04, noInterrupt: 0x40, exrom: 0x80 } as const;
