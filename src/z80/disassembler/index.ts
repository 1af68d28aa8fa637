export { type Disassembly, disassemble, hex } from "./disassemble.ts";
