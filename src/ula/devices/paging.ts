import { LATCH } from "../layout.ts";
import { PAGING_DECODE, PAGING_LOCK } from "../port-bits.ts";
import type { DeviceContext, DeviceType } from "./device.ts";
import type { PortPattern } from "./port-map.ts";
import { stateless } from "./stateless.ts";

export const PORT_1FFD: PortPattern = { mask: 0xf002, value: 0x1000 };

const isLocked = ({ latches }: DeviceContext): boolean => (latches[LATCH.p7ffd]! & PAGING_LOCK) !== 0;

/** The 128K's latch at 7FFD cannot tell a read from a write, and takes whatever is on the bus. */
export const pagingOnRead: DeviceType = stateless((context) => [
  {
    ...PAGING_DECODE["128"]!,
    afterRead(_port, byte, tstate): undefined {
      if (isLocked(context)) return;
      context.latch(LATCH.p7ffd, byte, tstate);
      context.memory.repage();
    },
  },
]);

/** The +2A's second paging latch. */
export const plus2aLatch: DeviceType<number> = {
  create(context) {
    const { memory } = context;
    const set = (byte: number): void => {
      memory.p1ffd = byte;
      memory.repage();
    };
    return {
      ports: [{ ...PORT_1FFD, write: (_port, byte) => (isLocked(context) ? undefined : set(byte)) }],
      reset: () => set(0),
      capture: () => memory.p1ffd,
      restore: set,
    };
  },
  slot: { read: ({ ports }) => ports.p1ffd, write: ({ ports }, p1ffd) => Object.assign(ports, { p1ffd }) },
};
