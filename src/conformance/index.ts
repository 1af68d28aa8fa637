export type { SuiteResult } from "./result.ts";
export { type ConformanceOptions, findSuite } from "./suites.ts";
