// Times `jszx library build` against `jszx tape check` on generated tapes.
// Usage: tsx bench/library.ts [COUNT]. It runs dist/jszx.cjs, so build first.

import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { timeCommand } from "./command.ts";
import { writeTapes } from "./generated-tapes.ts";

const count: number = Number(process.argv[2] ?? 1000);
const folder: string = mkdtempSync(join(tmpdir(), "jszx-bench-"));
try {
  const [tapes, site] = [writeTapes(folder, count), join(folder, "site")];
  const check: number = timeCommand(`Checking ${count} tapes`, "tape", "check", tapes).seconds;
  const build: number = timeCommand("Building their site", "library", "build", tapes, "-o", site).seconds;
  const again: number = timeCommand("Building it again", "library", "build", tapes, "-o", site).seconds;
  const { titles } = JSON.parse(readFileSync(join(site, "catalogue.json"), "utf8"));
  if (titles.length !== count) throw new Error(`The site has ${titles.length} titles, not ${count}.`);
  const front: string[] = ["index.html", ...readdirSync(join(site, "assets")).map((name) => `assets/${name}`)];
  const bytes: number = front.reduce((total, name) => total + statSync(join(site, name)).size, 0);
  console.log(
    `Build ÷ check: ${(build / check).toFixed(2)}. Unchanged rebuild ÷ build: ${(again / build).toFixed(3)}.`,
  );
  console.log(`The front page before pictures, not compressed: ${Math.ceil(bytes / 1000)} KB.`);
} finally {
  rmSync(folder, { recursive: true });
}
