import type { SzxDevice } from "./szx-device.ts";

const KEMPSTON: number = 2;

/** The kind of mouse, and six bytes that only an AMX mouse uses. */
export const mouseChunk: SzxDevice = {
  tag: "AMXM",
  size: 1,
  read: (body) => (body[0] === KEMPSTON ? { mouse: true } : undefined),
  write: ({ mouse }) => (mouse ? [KEMPSTON, 0, 0, 0, 0, 0, 0] : undefined),
};
