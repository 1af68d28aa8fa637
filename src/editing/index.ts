export { codeTape } from "./code-tape.ts";
export { type FileView, hexDump, viewFile } from "./file-view.ts";
export { loadsByName } from "./loads-by-name.ts";
export { splitTape, type TapeTitle } from "./split.ts";
export { tapeIn } from "./tape-in.ts";
