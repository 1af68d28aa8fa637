import { joinBytes } from "../bytes.ts";
import { type BoardState, MODELS } from "../ula/index.ts";
import { ascii, long, setWord } from "./bytes.ts";
import { writeDeviceChunks } from "./devices/szx-devices.ts";
import { BORDER, bankOrEmpty, banksToSave } from "./memory.ts";
import { writePairs } from "./registers.ts";
import { writeCartridgePage, writeChunk, writePage } from "./szx-chunks.ts";
import { writeCreator } from "./szx-creator.ts";
import { AY_TAG, CPU, CPU_FLAG, CPU_SIZE, ISSUE_2, LATE_TIMING, MACHINES, PAIRS, SIGNATURE } from "./szx-layout.ts";

const VERSION: readonly number[] = [1, 5];
const NO_JOYSTICK: number = 8;

function cpuBody({ cpu, model, tstate }: BoardState): Uint8Array {
  const body = new Uint8Array(CPU_SIZE);
  // By custom, a halted CPU's PC is saved still on the HALT.
  writePairs(body, PAIRS, { ...cpu, pc: cpu.halted ? (cpu.pc - 1) & 0xffff : cpu.pc });
  body[CPU.i] = cpu.i;
  body[CPU.r] = cpu.r;
  body[CPU.iff1] = Number(cpu.iff1);
  body[CPU.iff2] = Number(cpu.iff2);
  body[CPU.im] = cpu.im;
  body.set(long(tstate), CPU.tstate);
  body[CPU.interruptLeft] = Math.max(0, MODELS[model].interruptLength - tstate);
  body[CPU.flags] =
    (cpu.interruptBlocked ? CPU_FLAG.interruptBlocked : 0) |
    (cpu.halted ? CPU_FLAG.halted : 0) |
    (cpu.q === 0 ? 0 : CPU_FLAG.flagsSet);
  setWord(body, CPU.memptr, cpu.memptr);
  return body;
}

export function writeSzx(state: BoardState, attachment: Uint8Array | undefined): Uint8Array {
  const { paging, sound } = MODELS[state.model];
  const { ay, ports } = state;
  return joinBytes([
    [...ascii(SIGNATURE), ...VERSION, MACHINES.indexOf(state.model), state.lateTiming ? LATE_TIMING : 0],
    writeCreator(state, attachment),
    writeChunk("Z80R", cpuBody(state)),
    writeChunk("SPCR", [ports.fe & BORDER, ports.p7ffd, ports.p1ffd, ports.fe], long(0)),
    writeChunk("KEYB", long(state.issue2 ? ISSUE_2 : 0), [NO_JOYSTICK]),
    sound === "beeper" ? [] : writeChunk(AY_TAG, [0, ay.selected], ay.registers),
    paging === "timex" ? writeChunk("SCLD", [ports.f4, ports.ff]) : [],
    ...state.cartridge.filter(({ bank }) => bank !== "home").map(writeCartridgePage),
    ...writeDeviceChunks(state),
    // RAM goes last: it must all be there, so a file that is cut off anywhere is seen to be.
    ...banksToSave(state).map((bank) => writePage("RAMP", bank, bankOrEmpty(state, bank))),
  ]);
}
