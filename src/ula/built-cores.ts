import type { ModelId } from "./models.ts";

/** Each model's interpreter, as base64. The source has none: scripts/build-cores.ts fills this in for the bundles. */
export const BUILT_CORES: Readonly<Partial<Record<ModelId, () => Promise<{ default: string }>>>> = {};
