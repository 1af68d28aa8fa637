import type { DeviceType } from "./device.ts";
import { lowByte, type PortPattern } from "./port-map.ts";
import { stateless } from "./stateless.ts";

const joystickAt = (pattern: PortPattern): DeviceType =>
  stateless(({ inputs }) => [{ ...pattern, read: () => inputs.kempston }]);

/** The TC2048's is built in, and looks only at A5. */
export const timexJoystick: DeviceType = joystickAt({ mask: 0x20, value: 0 });

/**
 * The interface answers at 32 ports, and only a read of the documented one asks for it. Programs that watch the
 * floating bus keep clear of that port, since the interface was so common, but some use the others.
 */
export const kempston: DeviceType = {
  ...joystickAt({ mask: 0xe0, value: 0 }),
  wantedAt: (model) => (model.devices.includes("timex-joystick") ? [] : [{ ...lowByte(0x1f), on: "read" }]),
};
