import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { buildListing } from "../../src/index.ts";
import { scratch } from "../cli/jszx.ts";

/** A TAP of one program that starts itself. */
export async function program(name, ...statements) {
  const lines = statements.map((text, index) => `${10 * (index + 1)} ${text}`).join("\n");
  const { tape, problems } = await buildListing(`#program "${name.replaceAll('"', '""')}"\n#autostart 10\n${lines}\n`);
  if (!tape) throw new Error(JSON.stringify(problems));
  return tape;
}

/** The built command, since a site needs the built page, and its threads start far sooner than from source. */
export const jszx = (...args) => spawnSync(process.execPath, ["dist/cli.js", ...args], { encoding: "utf8" });

/** A folder of files, and the means to build and read its site. */
export function club(files) {
  const path = scratch();
  const put = (name, data) => {
    mkdirSync(dirname(path(`club/${name}`)), { recursive: true });
    writeFileSync(path(`club/${name}`), data);
  };
  for (const [name, data] of Object.entries(files)) put(name, data);
  const read = (name) => readFileSync(path(`site/${name}`), "utf8");
  const build = (...flags) => {
    const result = jszx("library", "build", path("club"), "-o", path("site"), ...flags);
    const titles = result.status < 2 ? JSON.parse(read("catalogue.json")).titles : [];
    return { ...result, titles, named: (name) => titles.find((title) => title.name === name) };
  };
  /** Every file of the site but the player, with its bytes as text. */
  const siteFiles = () =>
    new Map(
      readdirSync(path("site"), { recursive: true })
        .filter((name) => !name.startsWith("player") && statSync(join(path("site"), name)).isFile())
        .map((name) => [name, readFileSync(join(path("site"), name), "latin1")]),
    );
  return { path, put, read, build, siteFiles };
}
