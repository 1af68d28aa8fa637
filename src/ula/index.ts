export { type JoystickInput, KEY_ROWS, type Key } from "./keys.ts";
export { frameTStates, MODEL_IDS, MODELS, type Model, type ModelId } from "./models.ts";
export { BANK_SIZE, type BoardState, type CartridgeChunk, powerOnState } from "./state.ts";
