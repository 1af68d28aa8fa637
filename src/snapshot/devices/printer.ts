import type { SzxDevice } from "./szx-device.ts";

const ENABLED: number = 1;

export const printerChunk: SzxDevice = {
  tag: "ZXPR",
  size: 2,
  read: (body) => (body[0]! & ENABLED ? { printer: true } : undefined),
  write: ({ printer }) => (printer ? [ENABLED, 0] : undefined),
};
