import { frameTStates } from "../models.ts";
import type { DeviceType } from "./device.ts";
import { PORT_1FFD } from "./paging.ts";
import type { PortPattern } from "./port-map.ts";
import type { Printer } from "./printer.ts";

interface ParallelState {
  /** The byte that has been written and not yet strobed, or `NOTHING`. */
  data: number;
  strobe: number;
  /** A byte has been printed since the reset. */
  inUse: boolean;
  /** When BUSY was last read, and for how long it has been read without a break. */
  polledAt: number;
  waited: number;
}

const PORT_0FFD: PortPattern = { mask: 0xf002, value: 0x0000 };
const BUSY = 0x01;
const STROBE = 0x10;
const NOTHING = -1;
const IDLE: ParallelState = { data: NOTHING, strobe: 0, inUse: false, polledAt: 0, waited: 0 };
/** The ROM's interrupt routine is shorter than this. */
const LONGEST_BREAK = 3000;
const PATIENCE_FRAMES = 10;

/**
 * The +2A's Centronics port. BUSY is bit 0 of the very port at which games watch the floating bus, and they expect
 * it high, as it is with no printer. So it first goes low for one read, when a program has done nothing but wait for
 * it over several frames, and stays low only once a byte has been printed.
 */
export const parallelPort: DeviceType<ParallelState> = {
  create({ model, reach }) {
    const frameLength = frameTStates(model);
    const state = { ...IDLE };
    const readBusy = (_port: number, byte: number, tstate: number): number => {
      if (state.inUse) return byte & ~BUSY;
      const since = (tstate - state.polledAt + frameLength) % frameLength;
      state.polledAt = tstate;
      state.waited = since < LONGEST_BREAK ? state.waited + since : 0;
      if (state.waited < PATIENCE_FRAMES * frameLength) return byte;
      state.waited = 0;
      return byte & ~BUSY;
    };
    const writeData = (_port: number, byte: number): void => {
      state.data = byte;
    };
    const writeStrobe = (_port: number, byte: number): void => {
      if (state.strobe === (byte & STROBE)) return;
      state.strobe = byte & STROBE;
      if (state.data === NOTHING) return;
      reach<Printer>("printer")?.receive(state.data);
      state.data = NOTHING;
      state.inUse = true;
    };
    return {
      ports: [
        { ...PORT_0FFD, afterRead: readBusy, write: writeData },
        { ...PORT_1FFD, write: writeStrobe },
      ],
      reset: () => Object.assign(state, IDLE),
      capture: () => ({ ...state }),
      restore: (given) => Object.assign(state, given),
    };
  },
};
