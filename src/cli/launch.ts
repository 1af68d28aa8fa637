#!/usr/bin/env node
/**
 * Starts the built command line, or one of its workers. Their code is CommonJS, because V8 can keep the bytecode of a
 * script but not of a module, and reading and compiling our source would take longer than most commands do.
 */
import { createRequire } from "node:module";
import { Script } from "node:vm";
import { tuneEngine } from "./engine.ts";

const nodeRequire = createRequire(import.meta.url);
// Importing these would load every part of them.
const { existsSync, readFileSync, writeFileSync } = nodeRequire("node:fs") as typeof import("node:fs");
const { dirname, join } = nodeRequire("node:path") as typeof import("node:path");
const { fileURLToPath } = nodeRequire("node:url") as typeof import("node:url");

const ENTRY = fileURLToPath(import.meta.url);
const FOLDER = dirname(ENTRY);
const loaded = new Map<string, { script: Script; exports: unknown }>();

const cacheOf = (path: string): string => `${path}.cache`;

/** V8 ignores bytecode that another version of it made, and compiles the source as usual. */
function load(path: string): unknown {
  const known = loaded.get(path);
  if (known) return known.exports;
  const source = `(function (exports, require, module, __filename, __dirname) {${readFileSync(path, "utf8")}\n})`;
  const cachedData = existsSync(cacheOf(path)) ? readFileSync(cacheOf(path)) : undefined;
  const module = { script: new Script(source, { filename: path, cachedData }), exports: {} };
  if (module.script.cachedDataRejected && process.env.JSZX_DEBUG) console.error(`Bytecode refused: ${path}`);
  loaded.set(path, module);
  const require = (id: string): unknown => (id.startsWith("./") ? load(join(FOLDER, id)) : nodeRequire(id));
  module.script.runInThisContext()(module.exports, require, module, path, FOLDER);
  return module.exports;
}

// The build runs a command with this set. By the end, every function that it used has its bytecode.
if (process.env.JSZX_WRITE_CODE_CACHE) {
  process.on("exit", () => {
    for (const [path, { script }] of loaded) writeFileSync(cacheOf(path), script.createCachedData());
  });
}

// Bytecode is good only under the flags that it was made with. So Node's own modules come first, and ours after.
for (const id of ["node:child_process", "node:os", "node:tty"]) nodeRequire(id);
tuneEngine();
load(ENTRY.replace(/\.js$/, ".cjs"));
