import type { Plugin } from "vite";
import { generateCore } from "../src/ula/cores.ts";
import { MODEL_IDS, type ModelId } from "../src/ula/models.ts";

const INDEX = "/src/ula/built-cores.ts";
/** Chunks are named after the last part, and some hosts hide files whose names begin with "_". */
const PREFIX = "\0jszx/core-";

const cores: Map<ModelId, string> = new Map();

function coreOf(model: ModelId): string {
  if (!cores.has(model)) cores.set(model, Buffer.from(generateCore(model)).toString("base64"));
  return cores.get(model)!;
}

/** Models that differ only in their tables have the same code, and share the module of the first. */
function entryFor(model: ModelId): string {
  const first = ["48" as const, ...MODEL_IDS].find((other) => coreOf(other) === coreOf(model));
  return `${JSON.stringify(model)}: () => import(${JSON.stringify(PREFIX + first)})`;
}

/** Generates the interpreters while bundling, which saves every start from doing it. */
export function builtCores(): Plugin {
  return {
    name: "jszx:built-cores",
    apply: "build",
    enforce: "pre",
    resolveId: (id: string): string | undefined => (id.startsWith(PREFIX) ? id : undefined),
    load(id: string): string | undefined {
      if (id.endsWith(INDEX)) return `export const BUILT_CORES = { ${MODEL_IDS.map(entryFor).join(", ")} };`;
      return id.startsWith(PREFIX) ? `export default "${coreOf(id.slice(PREFIX.length) as ModelId)}";` : undefined;
    },
  };
}
