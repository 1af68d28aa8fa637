import type { ModelId } from "../ula/index.ts";

export interface ModelChoice {
  readonly model: ModelId;
  /** A clause that reads after "because": "its BASIC uses the TS2068's own keywords". */
  readonly reason: string;
  /** It must be started in 48 BASIC with paging left open: give this to `machine.load`. */
  readonly usr0?: boolean;
}

export const USUAL_CHOICE: ModelChoice = { model: "48", reason: "nothing on the tape asks for another model" };
