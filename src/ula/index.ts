export { Board, type BoardOptions, type BoardStop, type PictureOptions, type PortHook } from "./board.ts";
export { loadCore } from "./cores.ts";
export type { AddOnChoices } from "./devices/devices.ts";
export { loadDevices } from "./devices/table.ts";
export type { FrameEvents } from "./frame-events.ts";
export { type JoystickInput, KEY_ROWS, type Key } from "./keys.ts";
export {
  ADD_ON_IDS,
  type AddOnId,
  type DeviceId,
  frameRate,
  frameTStates,
  lastAddress,
  MODEL_IDS,
  MODELS,
  type Model,
  type ModelId,
} from "./models.ts";
export { firstMismatch } from "./plain-data.ts";
export { MIC_BIT } from "./port-bits.ts";
export * from "./sound/index.ts";
export { BANK_SIZE, type BoardState, type CartridgeChunk, powerOnState } from "./state.ts";
export type { Picture } from "./video/canvas.ts";
export { attributeOffset, bitmapOffset } from "./video/display-file.ts";
