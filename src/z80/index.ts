export { type CpuState, resetCpuState } from "./state.ts";
