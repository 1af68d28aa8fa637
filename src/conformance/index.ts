export type { SuiteResult } from "./result.ts";
export { type ConformanceOptions, findSuites } from "./suites.ts";
