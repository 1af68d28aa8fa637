export { CHARACTER_SET, type RomFacts, type RomPlace, romFacts, type TapeRoutines } from "./facts.ts";
export { FONT_SIZE, Font } from "./font.ts";
export * from "./language/index.ts";
export { type Report, readReport } from "./reports.ts";
export { loadRoms } from "./roms.ts";
export { asLine, type Cell, type Display, type Reading, readCells, readRows } from "./screen-text.ts";
export { SYSVAR } from "./system-variables.ts";
