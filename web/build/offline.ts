import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { normalizePath, type Plugin, type Rollup, transformWithOxc } from "vite";

/**
 * Of what is loaded by import(), a first visit stores the emulator, the 48K's core, rewind, the settings and what keeps
 * paper. The rest are extras.
 */
const STORED_AT_ONCE = /^\/src\/|^\0jszx\/core-48$|^\/web\/.*\/(history-binding|settings-dialog|keep-paper)\.ts$/;
/** The parts of the emulator that are extras even so: other models' ROMs and devices, disks, and compressed audio. */
const SELDOM_USED = /^\/src\/(basic-rom\/images\/(?!48\.ts)|ula\/devices\/|disk\/|tape\/disks\/|.*\/compressed\/)/;
const REPOSITORY = normalizePath(resolve(import.meta.dirname, "../.."));

function filesOf({ fileName, viteMetadata }: Rollup.OutputChunk): string[] {
  return [fileName, ...(viteMetadata?.importedCss ?? []), ...(viteMetadata?.importedAssets ?? [])];
}

/** The files that only an extra needs. */
function findExtras(bundle: Rollup.OutputBundle): string[] {
  const chunks = Object.values(bundle).filter((file) => file.type === "chunk");
  const isStoredAtOnce = ({ facadeModuleId, moduleIds }: Rollup.OutputChunk): boolean =>
    (facadeModuleId ? [facadeModuleId] : moduleIds)
      .map((id) => id.replace(REPOSITORY, ""))
      .some((id) => STORED_AT_ONCE.test(id) && !SELDOM_USED.test(id));
  const core = new Set(chunks.filter(({ isEntry }) => isEntry));
  for (const { imports, dynamicImports } of core) {
    for (const chunk of chunks) {
      const { fileName } = chunk;
      if (imports.includes(fileName) || (dynamicImports.includes(fileName) && isStoredAtOnce(chunk))) core.add(chunk);
    }
  }
  const needed = new Set([...core].flatMap(filesOf));
  return [...new Set(chunks.flatMap(filesOf))].filter((name) => !needed.has(name) && name in bundle).sort();
}

/** Writes sw.js from service-worker.ts, and files.json for a site with a service worker of its own. */
export function offlineCache(): Plugin {
  const source = resolve(import.meta.dirname, "../offline/service-worker.ts");
  return {
    name: "jszx:offline-cache",
    apply: "build",
    enforce: "post",
    async generateBundle(_options, bundle): Promise<void> {
      const names = [...Object.keys(bundle), ...readdirSync(resolve(import.meta.dirname, "../public"))];
      const files = names.filter((name) => name !== "index.html").sort();
      const page = String((bundle["index.html"] as Rollup.OutputAsset).source);
      const extras = findExtras(bundle);
      const build = {
        version: createHash("sha1")
          .update(files.join() + page)
          .digest("hex"),
        inPage: files.filter((name) => name.startsWith("assets/") && page.includes(name)),
        core: files.filter((name) => !extras.includes(name)),
        extras,
      };
      const { code } = await transformWithOxc(readFileSync(source, "utf8"), source);
      this.emitFile({ type: "asset", fileName: "sw.js", source: `const BUILD = ${JSON.stringify(build)};\n${code}` });
      this.emitFile({ type: "asset", fileName: "files.json", source: JSON.stringify(files) });
    },
  };
}
