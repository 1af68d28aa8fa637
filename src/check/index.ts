export type { ModelChoice } from "./choice.ts";
export { type ChooseOptions, chooseModel, findBetterModel } from "./choose-model.ts";
export { diagnose } from "./diagnose.ts";
export { type CheckOptions, checkTape, type ProgramCheck, type Verdict } from "./verdicts.ts";
