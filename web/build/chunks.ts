import { resolve } from "node:path";
import type { Plugin } from "vite";

const SUFFIX = "?chunk";

/**
 * `import address from "./worker.ts?chunk"` builds that module as one more entry of the page, and gives its address.
 * Vite's own `?worker` builds it apart, which would ship the core, the tape readers and every ROM twice.
 */
export function chunkAddresses(): Plugin {
  let serving = false;
  return {
    name: "jszx:chunk-addresses",
    configResolved(config): void {
      serving = config.command === "serve";
    },
    load(id: string): string | undefined {
      if (!id.endsWith(SUFFIX)) return undefined;
      const path = id.slice(0, -SUFFIX.length);
      if (serving) return `export default ${JSON.stringify(`/@fs/${path}`)};`;
      return `export default import.meta.ROLLUP_FILE_URL_${this.emitFile({ type: "chunk", id: path })};`;
    },
  };
}

const CANNOT_LOAD =
  "jszx could not be loaded. If it is on another site than this page, that site must send Access-Control-Allow-Origin, and any Content-Security-Policy here must have it in script-src.";
/** Without this, a failure would leave the elements blank. */
const ON_FAILURE = `.catch((error) => {
  class Failure extends HTMLElement {
    connectedCallback() {
      const alert = Object.assign(document.createElement("p"), { role: "alert", textContent: ${JSON.stringify(CANNOT_LOAD)} });
      if (!this.shadowRoot) this.attachShadow({ mode: "open" }).append(alert);
    }
  }
  if (!customElements.get("jszx-spectrum")) customElements.define("jszx-spectrum", Failure);
  throw error;
})`;

/** Writes embed.js, whose name never changes, and which works from a script tag with or without type="module". */
export function embedScript(): Plugin {
  let embed = "";
  return {
    name: "jszx:embed-script",
    apply: "build",
    buildStart(): void {
      embed = this.emitFile({ type: "chunk", id: resolve(import.meta.dirname, "../embed.ts") });
    },
    generateBundle(): void {
      // A classic script from another site is not told its own address, which import() would resolve against.
      const path = JSON.stringify(`./${this.getFileName(embed)}`);
      const source = `import(document.currentScript ? new URL(${path}, document.currentScript.src) : ${path})${ON_FAILURE};\n`;
      this.emitFile({ type: "asset", fileName: "embed.js", source });
    },
  };
}
