export { requestsIn } from "./basic-clues.ts";
export { type CheckOptions, checkMachine, checkSides, checkTape, type ProgramCheck } from "./check-tape.ts";
export { type ModelChoice, USUAL_CHOICE } from "./choice.ts";
export { type ChooseOptions, chooseModel, findBetterModel, needsUsr0 } from "./choose-model.ts";
export { diagnose } from "./diagnose.ts";
export { isReconstruction } from "./reconstruction.ts";
export { findTitles, type Title } from "./titles.ts";
export { VERDICTS, type Verdict } from "./verdicts.ts";
