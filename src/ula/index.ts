export { Board, type BoardOptions, type BoardStop, type PictureOptions, type PortHook } from "./board.ts";
export { loadCore } from "./cores.ts";
export type { AddOnChoices } from "./devices/devices.ts";
export type { MouseButtons, MouseInput } from "./devices/mouse.ts";
export { PAPER_LINES_KEPT, PAPER_ROW_BYTES, type Printer, type Printout } from "./devices/printer.ts";
export { loadDevices } from "./devices/table.ts";
export type { UlaPlusState } from "./devices/ulaplus.ts";
export type { FrameEvents } from "./frame-events.ts";
export { type JoystickInput, KEY_ROWS, type Key } from "./keys.ts";
export { PALETTE_SIZE } from "./layout.ts";
export {
  ADD_ON_IDS,
  type AddOnId,
  DEFAULT_MODEL,
  type DeviceId,
  frameRate,
  frameTStates,
  lastAddress,
  MODEL_IDS,
  MODELS,
  type Model,
  type ModelId,
  type RomId,
} from "./models.ts";
export { firstMismatch } from "./plain-data.ts";
export { MIC_BIT } from "./port-bits.ts";
export * from "./sound/index.ts";
export { BANK_SIZE, type BoardState, type CartridgeChunk, powerOnState } from "./state.ts";
export { BRIGHT, type Picture, rgbaOf } from "./video/canvas.ts";
export { attributeOffset, bitmapOffset } from "./video/display-file.ts";
