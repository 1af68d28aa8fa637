import { PALETTE_SIZE, type UlaPlusState } from "../../ula/index.ts";
import { copy } from "../bytes.ts";
import type { SzxDevice } from "./szx-device.ts";

const ENABLED: number = 1;

/** Flags, the selected register and the palette. Version 1.1 adds the Timex screen mode. */
export const paletteChunk: SzxDevice = {
  tag: "PLTT",
  size: 2 + PALETTE_SIZE,
  read: (body) => ({ ulaplus: { mode: body[0]! & ENABLED, selected: body[1]!, palette: copy(body, 2, PALETTE_SIZE) } }),
  write({ ulaplus }, { ports }) {
    if (typeof ulaplus !== "object") return undefined;
    const { mode, selected, palette } = ulaplus as UlaPlusState;
    return [mode & ENABLED, selected, ...palette, ports.ff];
  },
};
