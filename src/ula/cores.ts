import { fromBase64 } from "../bytes.ts";
import { generateInterpreter, interpreterFor } from "../z80/index.ts";
import { BUILT_CORES } from "./built-cores.ts";
import { busFor } from "./bus.ts";
import { MODELS, type ModelId } from "./models.ts";

export function generateCore(model: ModelId): Uint8Array {
  return generateInterpreter(busFor(MODELS[model]));
}

/** Takes the model's interpreter from the build. Run from source, its first `Board` generates the same bytes. */
export async function loadCore(model: ModelId): Promise<void> {
  const built = await BUILT_CORES[model]?.();
  if (built) interpreterFor(busFor(MODELS[model]), () => fromBase64(built.default));
}
