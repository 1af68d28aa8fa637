import type { BoardState } from "../../ula/index.ts";
import { long } from "../bytes.ts";
import type { SzxDevice } from "./szx-device.ts";

const JOYSTICK = { kempston: 0, none: 8 } as const;
const ALWAYS_PORT_31: number = 1;
const ATTACHED: BoardState["devices"] = { kempston: true };

/** A long of flags, and then what each of two real joysticks stands for. */
export const joyChunk: SzxDevice = {
  tag: "JOY\0",
  size: 6,
  read: (body) => (body[0]! & ALWAYS_PORT_31 || body.subarray(4, 6).includes(JOYSTICK.kempston) ? ATTACHED : undefined),
  write: ({ kempston }) => (kempston ? [...long(ALWAYS_PORT_31), JOYSTICK.kempston, JOYSTICK.none] : undefined),
};

/** After its flags, the keyboard's chunk may say which joystick the arrow keys stand for. */
export const keyboardJoystick: SzxDevice = {
  tag: "KEYB",
  size: 1,
  read: (body) => (body[4] === JOYSTICK.kempston ? ATTACHED : undefined),
};

/** Z80 files name the joystick in the top two bits of the interrupt mode's byte. */
const Z80_JOYSTICK = { bits: 0xc0, kempston: 0x40 } as const;

export function readZ80Joystick(byte: number, state: BoardState): void {
  if ((byte & Z80_JOYSTICK.bits) === Z80_JOYSTICK.kempston) state.devices = { ...state.devices, ...ATTACHED };
}

export function z80Joystick(state: BoardState): number {
  return state.devices?.kempston ? Z80_JOYSTICK.kempston : 0;
}
