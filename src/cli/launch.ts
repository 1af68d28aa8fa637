#!/usr/bin/env node
/**
 * Starts the built command line, or one of its workers. Their code is CommonJS, because V8 can keep the bytecode of a
 * script but not of a module, and reading and compiling our source would take longer than most commands do. This file
 * is built as CommonJS too, which saves Node from starting its loader of modules.
 */
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import { Script } from "node:vm";
import { tuneEngine } from "./engine.ts";

const nodeRequire = createRequire(__filename);
const loaded = new Map<string, { script: Script; exports: object }>();

const cacheOf = (path: string): string => `${path}.cache`;

/** V8 ignores bytecode that another version of it made, and compiles the source as usual. */
function load(name: string): object {
  const path: string = join(__dirname, name);
  const known = loaded.get(path);
  if (known) return known.exports;
  const source = `(function (exports, require, module, __filename, __dirname) {${readFileSync(path, "utf8")}\n})`;
  const cachedData = existsSync(cacheOf(path)) ? readFileSync(cacheOf(path)) : undefined;
  const module = { script: new Script(source, { filename: path, cachedData }), exports: {} };
  if (module.script.cachedDataRejected && process.env.JSZX_DEBUG) console.error(`Bytecode refused: ${path}`);
  loaded.set(path, module);
  module.script.runInThisContext()(module.exports, requireLazily, module, path, __dirname);
  return module.exports;
}

/**
 * One of our own parts is loaded when the first of its exports is asked for, since a command uses few of those that it
 * imports. From then on the object is a plain one.
 */
function requireLazily(id: string): object {
  if (!id.startsWith("./")) return nodeRequire(id);
  const get = (_: object, name: PropertyKey): unknown => {
    Object.defineProperties(exports, Object.getOwnPropertyDescriptors(load(id)));
    Object.setPrototypeOf(exports, Object.prototype);
    return Reflect.get(exports, name);
  };
  const exports: object = Object.create(new Proxy({}, { get }));
  return exports;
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
load(`cli-${basename(__filename)}`);
