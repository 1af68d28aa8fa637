import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { type Plugin, transformWithOxc } from "vite";

/** The editor, the debugger and the other machines: stored for offline use too, but not as part of a first load. */
const EXTRA_SOURCE = /\/web\/(editor|debug)\/index\.ts$|\/basic-rom\/images\/(?!48\.ts)|^\0jszx\/core-(?!48$)/;

/** Writes sw.js from service-worker.ts, with the names of the files of this build. */
export function offlineCache(): Plugin {
  const source = resolve(import.meta.dirname, "../offline/service-worker.ts");
  return {
    name: "jszx:offline-cache",
    apply: "build",
    enforce: "post",
    async generateBundle(_options, bundle): Promise<void> {
      const isExtra = (name: string): boolean => {
        const file = bundle[name];
        return file?.type === "chunk" && file.moduleIds.some((id) => EXTRA_SOURCE.test(id));
      };
      const names = [...Object.keys(bundle), ...readdirSync(resolve(import.meta.dirname, "../public"))];
      const files = names.filter((name) => name !== "index.html").sort();
      const page = bundle["index.html"];
      const version = createHash("sha1")
        .update(files.join() + (page?.type === "asset" ? page.source : ""))
        .digest("hex");
      const build = { version, core: ["./", ...files.filter((name) => !isExtra(name))], extras: files.filter(isExtra) };
      const { code } = await transformWithOxc(readFileSync(source, "utf8"), source);
      this.emitFile({ type: "asset", fileName: "sw.js", source: `const BUILD = ${JSON.stringify(build)};\n${code}` });
    },
  };
}
