import { MODELS, type ModelId } from "../ula/index.ts";

/** Whether a model pages through port 7FFD, and so can be started in 48 BASIC with that port left open. */
export function hasUsr0Mode(model: ModelId): boolean {
  return MODELS[model].paging === "128" || MODELS[model].paging === "plus2a";
}

/** The model for USR 0 mode, when none is named. */
export function usr0Model(prefer: ModelId | undefined): ModelId {
  return prefer && hasUsr0Mode(prefer) ? prefer : "128";
}
