export {
  type Deck,
  type FileRequest,
  fileRequest,
  isReadingHeader,
  type LoadSpeed,
  type Question,
  type Side,
} from "./deck/index.ts";
export { Emitter } from "./emitter.ts";
export type { MachineEvents } from "./events.ts";
export { checkInput, type Input, type Program } from "./inputs.ts";
export { loadPrintout, Machine, type MachineOptions } from "./machine.ts";
export type { Driver, RunEnd } from "./machine-loop.ts";
export { migrateState } from "./migrations.ts";
export {
  findRegister,
  fitValue,
  type Register,
  type Registers,
  type RegisterValues,
  readRegister,
  readRegisters,
  registerChanges,
} from "./register-names.ts";
export { canResume, isTimexCapture } from "./resume-capture.ts";
export type { Screen } from "./screen.ts";
export { chooseFile, mayStartItself, runCommand } from "./starter.ts";
export { checkState, type MachineState } from "./state.ts";
export { isStateFile, readStateFile } from "./state-file.ts";
export {
  type Cursor,
  type FingerKey,
  findListener,
  isInOwnCode,
  keyLegends,
  type Legend,
  type Listener,
  type Typist,
} from "./typing/index.ts";
export { hasUsr0Mode, usr0Model } from "./usr0.ts";
