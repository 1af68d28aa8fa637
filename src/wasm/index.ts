export { type Callee, Code, type Label, type Signature } from "./code.ts";
export { createMemory, ModuleBuilder } from "./module-builder.ts";
export { constant, type Input, load8, load16, load32, lookUp, Operand, toValue, type Value } from "./value.ts";
export { blend, byLane, load128, splat } from "./vector.ts";
