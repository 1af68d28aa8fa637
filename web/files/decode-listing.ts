/** The editor needs the decoder of text only for a file, so it reaches it through this module, with `import()`. */
export { decodeListing } from "../../src/index.ts";
