import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";
import { MODEL_IDS } from "../src/ula/index.ts";

/** Each may import only those before it. */
const LAYERS = [
  "errors.ts arguments.ts bytes.ts text.ts wasm z80 tape audio disk ula basic-rom snapshot",
  "machine code basic files check editing spectrum debug conformance library index.ts internal.ts",
].flatMap((names) => names.split(" "));

const sources = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => `${folder}/${name.replaceAll("\\", "/")}`)
    .filter((path) => path.endsWith(".ts") && !/\/(dist|node_modules)\//.test(path));

const imports = [...sources("src"), ...sources("web")].flatMap((file) =>
  [...readFileSync(file, "utf8").matchAll(/(?:\bfrom |^import |\bimport\()"([^"]+)"/gm)].map(([, target]) => ({
    file,
    target: target.startsWith(".") ? posix.join(posix.dirname(file), target) : target,
  })),
);

const partOf = (path) => (path.startsWith("src/") ? path.split("/")[1] : path.split("/")[0]);
const isHost = (path) => ["cli", "web"].includes(partOf(path));
const crossings = imports.filter(({ file, target }) => /^(src|web)\//.test(target) && partOf(file) !== partOf(target));

test("a folder imports only the layers above it, through their entry points", () => {
  const inEmulator = crossings.filter(({ file }) => !isHost(file));
  expect(inEmulator.length).toBeGreaterThan(100);
  const isAllowed = ({ file, target }) =>
    LAYERS.slice(0, Math.max(LAYERS.indexOf(partOf(file)), 0)).includes(partOf(target)) &&
    /^src\/([\w-]+\/index|errors|arguments|bytes|text)\.ts$/.test(target);
  expect(inEmulator.filter((crossing) => !isAllowed(crossing))).toEqual([]);
});

test("the hosts use the two entries and nothing else", () => {
  expect(
    crossings.filter(({ file, target }) => isHost(file) && !["src/index.ts", "src/internal.ts"].includes(target)),
  ).toEqual([]);
});

test("the tape parser stands alone", () => {
  expect(crossings.filter(({ file }) => partOf(file) === "tape")).toEqual([]);
});

test("the emulator imports nothing from Node", () => {
  expect(imports.filter(({ file, target }) => !isHost(file) && target.startsWith("node:"))).toEqual([]);
});

test("nothing asks which model it has, but only what that model is like", () => {
  const asksForId = new RegExp(`(model|machine|\\.id) [!=]== "(${MODEL_IDS.join("|")})"`, "i");
  const askers = [...sources("src"), ...sources("web")].filter((file) => asksForId.test(readFileSync(file, "utf8")));
  expect(askers).toEqual([]);
});
