import { describe, expect, it } from "vitest";
import { MODEL_IDS } from "../../src/ula/index.ts";
import { BareZ80, resetCpuState } from "../../src/z80/index.ts";
import { random, randomState } from "../snapshot/states.ts";
import { boardOf, delayAt, execute, HARDWARE, out } from "./hardware.ts";

const NOP_TSTATES = 4;
const LENGTHS = { fetch: 4, read: 3, write: 3, idle: 1 };
const PREFIXES = [[], [0xcb], [0xed], [0xdd], [0xfd], [0xdd, 0xcb], [0xfd, 0xcb]];
const REGISTERS = Object.keys(resetCpuState());

describe.each(MODEL_IDS)("model %s", (model) => {
  it("delays a NOP at each T-state of the frame by a table with the published checksum", async () => {
    const board = await boardOf(model);
    let checksum = 0;
    for (let tstate = 0; tstate < HARDWARE[model].frame - 20; tstate++) {
      board.cpu.pc = 0x6000;
      board.tstate = tstate;
      board.step();
      checksum = (checksum + (board.tstate - tstate - NOP_TSTATES) * (tstate + 1)) % 2 ** 32;
    }
    expect(checksum).toBe(HARDWARE[model].checksum);
  });
});

it("a late ULA starts its delays one T-state later", async () => {
  const board = await boardOf("48", { lateTiming: true });
  expect([14335, 14336, 14337].map((tstate) => execute(board, tstate, [0], { pc: 0x6000 }))).toEqual([4, 10, 9]);
});

it.each(["128", "plus2a"])("on the %s, C000 is contended according to the bank that is there", async (model) => {
  const board = await boardOf(model);
  const slow = [0, 1, 2, 3, 4, 5, 6, 7].filter((bank) => {
    out(board, 0x7ffd, bank, 100);
    return execute(board, 14363, [0], { pc: 0xc000 }) > NOP_TSTATES;
  });
  expect(slow).toEqual(HARDWARE[model].banks);
});

/** When recorded cycles would end on real hardware. */
function endOf(cycles, start, hardware, isContended) {
  let tstate = start;
  const spend = (length, waits) => {
    tstate += (waits ? delayAt(hardware, tstate) : 0) + length;
  };
  for (const { kind, address } of cycles) {
    const waits = isContended(address) && (hardware.idleWaits || ["fetch", "read", "write"].includes(kind));
    if (kind in LENGTHS) {
      spend(LENGTHS[kind], waits);
    } else if (hardware.idleWaits && hardware.isUlaPort(address)) {
      spend(1, waits);
      spend(3, true);
    } else {
      for (let n = 0; n < 4; n++) spend(1, waits);
    }
  }
  return tstate;
}

// The suites run on a bus that records, which is a different module from the one in a Spectrum. This ties the two.
describe.each([
  ["48", 0, 4],
  ["128", 7, 2],
  ["plus2a", 4, 1],
  ["ts2068", 0, 1],
])("on the shipped %s", (model, topBank, rounds) => {
  it("every opcode in contended memory does what it does on the recording bus, in its cycles plus the delays", async () => {
    const hardware = HARDWARE[model];
    const next = random(1982);
    const { ram } = randomState(model, 1);
    const lockedPaging = model === "128" || model === "plus2a" ? 0x20 | topBank : 0;
    const board = await boardOf(model, { ram, ports: { fe: 0, p7ffd: lockedPaging, p1ffd: 0, f4: 0, ff: 0 } });
    const start = board.capture();
    const z80 = new BareZ80({ record: true });
    const isContended = (address) => hardware.banks.includes([-1, 5, 2, topBank][address >> 14]);
    // Half are contended, and some lie where one instruction's accesses cross into other memory.
    const address = () => [0x4000 + next(0x4000), 0x4000 + next(0x4000), 0x7ffd + next(5), next(0x10000)][next(4)];

    for (let n = 0; n < rounds * PREFIXES.length * 256; n++) {
      const prefix = PREFIXES[(n >> 8) % PREFIXES.length];
      const operand = address();
      const code = [...prefix, ...(prefix.length === 2 ? [next(256)] : []), n & 255, operand & 255, operand >> 8];
      const cpu = { ...resetCpuState(), af: next(0x10000), i: address() >> 8, r: next(256), iff2: next(2) === 1 };
      for (const pair of ["bc", "de", "hl", "ix", "iy", "sp", "memptr", "altHl"]) cpu[pair] = address();
      cpu.pc = next(4) ? 0x4000 + next(0x4000) : 0x7ffd + next(5);
      const tstate = hardware.first - 12 + hardware.line * next(192) + next(150);

      board.write(cpu.pc, Uint8Array.from(code));
      z80.memory.set(board.read(0, 0x10000));
      z80.tstate = 0;
      z80.cycles.length = 0;
      Object.assign(z80.cpu, cpu);
      z80.step();
      execute(board, tstate, code, cpu);

      // What an IN reads differs between the two, so only its time is compared.
      const comparesState = !z80.cycles.some(({ kind }) => kind === "in");
      const written = z80.cycles.filter((cycle) => cycle.kind === "write" && cycle.address >= 0x4000);
      const summary = (end, registers, bytes) =>
        `${Buffer.from(code).toString("hex")} ends at ${end} ${comparesState ? [REGISTERS.map((name) => registers[name]), bytes] : ""}`;
      expect(
        summary(
          board.tstate,
          board.cpu,
          written.map((cycle) => board.peek(cycle.address)),
        ),
      ).toBe(
        summary(
          endOf(z80.cycles, tstate, hardware, isContended),
          z80.cpu,
          written.map((cycle) => cycle.value),
        ),
      );
      if (model === "ts2068" && z80.cycles.some(({ kind }) => kind === "out")) board.restore(start);
    }
  });
});
