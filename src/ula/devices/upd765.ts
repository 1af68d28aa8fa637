import { checkDisk, type Disk } from "../../disk/index.ts";
import type { Device, DeviceType } from "./device.ts";
import { Controller, type ControllerState } from "./upd765-controller.ts";

export interface DriveState extends ControllerState {
  /** When the byte that is waiting will be missed. */
  overrunAt: number | undefined;
}

/** Puts a disk in drive A, or takes it out. */
export interface DriveInput {
  readonly disk: Disk | undefined;
}

const STATUS_PORT = { mask: 0xf002, value: 0x2000 } as const;
const DATA_PORT = { mask: 0xf002, value: 0x3000 } as const;
/** In port 1FFD. */
const MOTOR = 0x08;
/**
 * T-states for which a byte waits. A real one waits about 100, but comes only when the disk has turned to it. Ours are
 * there at once, so the first is given the time of a turn, and the rest enough for any loop that is keeping up.
 */
const PATIENCE = { first: 700_000, later: 2000 } as const;

/** The +3's disk controller, with its one drive. */
export const upd765: DeviceType<DriveState> = {
  create({ memory, timer, announce }): Device<DriveState, DriveInput> & DriveInput {
    const controller = new Controller(() => (memory.p1ffd & MOTOR) !== 0, announce);
    const overrun = timer(() => controller.overrun());
    const wait = (tstate: number): void => {
      const { phase, at } = controller.state;
      overrun.due = phase === "read" || phase === "write" ? tstate + PATIENCE[at === 0 ? "first" : "later"] : undefined;
    };
    const read = (_port: number, tstate: number): number => {
      const byte = controller.read();
      wait(tstate);
      return byte;
    };
    const write = (_port: number, byte: number, tstate: number): void => {
      controller.write(byte);
      wait(tstate);
    };
    return {
      get disk(): Disk | undefined {
        return controller.state.disk;
      },
      ports: [
        { ...STATUS_PORT, read: () => controller.status() },
        { ...DATA_PORT, read, write },
      ],
      reset(): void {
        controller.reset();
        overrun.due = undefined;
      },
      capture: () => ({ ...controller.capture(), overrunAt: overrun.due }),
      restore({ overrunAt, ...state }): void {
        controller.restore({ ...state, disk: state.disk && checkDisk(state.disk) });
        overrun.due = overrunAt;
      },
      input({ disk }: DriveInput): void {
        controller.insert(disk && checkDisk(disk));
        announce();
      },
    };
  },
};
