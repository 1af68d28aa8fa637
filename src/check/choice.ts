import type { ModelId } from "../ula/index.ts";

export interface ModelChoice {
  readonly model: ModelId;
  /** A clause that reads after "because": "its BASIC uses the TS2068's own keywords". */
  readonly reason: string;
}

export const USUAL_CHOICE: ModelChoice = { model: "48", reason: "nothing on the tape asks for another model" };
