import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { JszxError } from "../index.ts";

/** The same whether the command runs from its bundle or from source. */
const PACKAGE: string = dirname(createRequire(import.meta.url).resolve("jszx/package.json"));

/** A folder of the build: the page, or the scripts of a library's site. */
export function builtFolder(name: "web" | "library"): string {
  const folder = join(PACKAGE, "dist", name);
  if (existsSync(folder)) return folder;
  throw new JszxError("The page has not been built. Run 'npm run build' first.");
}

/** The page's colours, followed by some of the style sheets in web/library. */
export function libraryStyles(...sheets: readonly string[]): string {
  const paths = ["styles/tokens", ...sheets.map((sheet) => `library/${sheet}`)];
  return paths.map((path) => readFileSync(join(PACKAGE, "web", `${path}.css`), "utf8")).join("\n");
}
