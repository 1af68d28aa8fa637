import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { JszxError } from "../index.ts";

/** The built page: beside the bundled command, or in dist/ when run from source. */
export function findPage(): string {
  const folders = ["./web/", "../web/", "../../dist/web/"].map((path) => fileURLToPath(new URL(path, import.meta.url)));
  const folder = folders.find((candidate) => existsSync(join(candidate, "index.html")));
  if (folder) return folder;
  throw new JszxError("The page has not been built. Run 'npm run build' first.");
}
