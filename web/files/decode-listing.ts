/** The decoder of text is large, so the editor reaches it through this module, with `import()`. */
export { decodeListing } from "../../src/index.ts";
