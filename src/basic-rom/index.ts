export { loadRoms } from "./roms.ts";
