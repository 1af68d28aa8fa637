import type { DeviceContext, DeviceType } from "./device.ts";
import type { PortHandler } from "./port-map.ts";

/** A device that is only ports. */
export function stateless(ports: (context: DeviceContext) => readonly PortHandler[]): DeviceType {
  return { create: (context) => ({ ports: ports(context), reset: () => {}, capture: () => ({}), restore: () => {} }) };
}
