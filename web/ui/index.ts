export { addStyles, button, type Child, el } from "./dom.ts";
export { type IconName, icon } from "./icons.ts";
