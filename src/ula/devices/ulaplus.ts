import { LATCH, PALETTE_SIZE } from "../layout.ts";
import type { DeviceType } from "./device.ts";
import { exactly } from "./port-map.ts";

export interface UlaPlusState {
  /** The last byte written to the register port: a group in its top two bits, and an entry in the rest. */
  selected: number;
  /** Bit 0 switches the palette on, and bit 1 makes it grey. */
  mode: number;
  /** 64 colours, each GGGRRRBB. */
  palette: Uint8Array;
}

const REGISTER_PORT = exactly(0xbf3b);
const DATA_PORT = exactly(0xff3b);
const MODE_GROUP = 1;

/** ULAplus 1.1. Its palette and mode are latches, so the beam draws each change from the moment that it was made. */
export const ulaPlus: DeviceType<UlaPlusState> = {
  create({ latches, latch }) {
    let selected = 0;
    const palette = latches.subarray(LATCH.palette, LATCH.palette + PALETTE_SIZE);
    const location = (): number | undefined => {
      if (selected < PALETTE_SIZE) return LATCH.palette + selected;
      return selected >> 6 === MODE_GROUP ? LATCH.paletteMode : undefined;
    };
    const select = (_port: number, byte: number): void => {
      selected = byte;
    };
    const read = (): number | undefined => {
      const at = location();
      return at === undefined ? undefined : latches[at];
    };
    const write = (_port: number, byte: number, tstate: number): void => {
      const at = location();
      if (at !== undefined) latch(at, byte, tstate);
    };
    const restore = (state: UlaPlusState): void => {
      selected = state.selected & 0xff;
      latches[LATCH.paletteMode] = state.mode;
      palette.set(state.palette);
    };
    return {
      ports: [
        { ...REGISTER_PORT, isContended: true, write: select },
        { ...DATA_PORT, isContended: true, read, write },
      ],
      reset: () => restore({ selected: 0, mode: 0, palette: new Uint8Array(PALETTE_SIZE) }),
      capture: () => ({ selected, mode: latches[LATCH.paletteMode]!, palette: palette.slice() }),
      restore,
    };
  },
  wantedAt: () => [{ ...REGISTER_PORT, on: "write" }],
};
