import { LATCH } from "../layout.ts";
import type { BoardState } from "../state.ts";
import type { DeviceType } from "./device.ts";
import { lowByte } from "./port-map.ts";

type TimexState = Pick<BoardState["ports"], "f4" | "ff">;

/** Port F4 pages, and port FF chooses the screen mode and the bank. Both read back. */
export const timexPorts: DeviceType<TimexState> = {
  create({ memory, latches, latch }) {
    const restore = ({ f4, ff }: TimexState): void => {
      memory.f4 = f4;
      latches[LATCH.ff] = ff;
      memory.repage();
    };
    const writeF4 = (_port: number, byte: number): void => {
      memory.f4 = byte;
      memory.repage();
    };
    const writeFf = (_port: number, byte: number, tstate: number): void => {
      latch(LATCH.ff, byte, tstate);
      memory.repage();
    };
    return {
      ports: [
        { ...lowByte(0xf4), read: () => memory.f4, write: writeF4 },
        { ...lowByte(0xff), read: () => latches[LATCH.ff], write: writeFf },
      ],
      reset: () => restore({ f4: 0, ff: 0 }),
      capture: () => ({ f4: memory.f4, ff: latches[LATCH.ff]! }),
      restore,
    };
  },
  slot: { read: ({ ports }) => ports, write: ({ ports }, state) => Object.assign(ports, state) },
};
