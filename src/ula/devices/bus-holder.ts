import type { Access } from "../memory/memory.ts";
import type { DeviceType } from "./device.ts";

const NOTHING: Access = { location: -1, tstate: -1 };

/** The state of the +2A's floating bus. The generated code keeps it up, and memory/floating-bus.ts reads it. */
export const busHolder: DeviceType<Access> = {
  create({ memory }) {
    const restore = (access: Access): void => {
      memory.lastAccess = access;
    };
    restore(NOTHING);
    return { ports: [], reset: () => restore(NOTHING), capture: () => memory.lastAccess, restore };
  },
};
