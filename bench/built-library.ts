import { tuneEngine } from "../src/cli/engine.ts";

type Library = typeof import("../src/index.ts");

/** The library as it ships, for measures that include starting up. Build first. */
export function builtLibrary(): Promise<Library> {
  tuneEngine();
  return import(new URL("../dist/index.js", import.meta.url).href);
}
