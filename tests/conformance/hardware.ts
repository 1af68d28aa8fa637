import { loadRoms } from "../../src/basic-rom/index.ts";
import { Board, loadDevices, MODELS, powerOnState } from "../../src/ula/index.ts";

await Promise.all(Object.values(MODELS).map(loadDevices));

const ULA = { delays: "65432100", banks: [5], isUlaPort: (port) => (port & 1) === 0, idleWaits: true };
const ULA_128K = { ...ULA, line: 228, frame: 70908, first: 14361, interrupt: 36, banks: [1, 3, 5, 7] };
const ULA_48K = { ...ULA, line: 224, frame: 69888, first: 14335, interrupt: 32, checksum: 2308862976 };
const SCLD = { ...ULA_48K, isUlaPort: (port) => [0xf4, 0xfe, 0xff].includes(port & 0xff) };

const GATE_ARRAY = {
  ...ULA_128K,
  delays: "10765432",
  banks: [4, 5, 6, 7],
  interrupt: 32,
  idleWaits: false,
  checksum: 3113754624,
};

/** The published timings, written out here so that the tests do not depend on the models that they check. */
export const HARDWARE = {
  "16": ULA_48K,
  "48": ULA_48K,
  "128": { ...ULA_128K, checksum: 2335183872 },
  plus2: { ...ULA_128K, checksum: 2335183872 },
  plus2a: GATE_ARRAY,
  plus3: GATE_ARRAY,
  tc2048: { ...SCLD, first: 14320, checksum: 2307895296 },
  tc2068: { ...SCLD, first: 14320, checksum: 2307895296 },
  pentagon: { ...ULA_128K, line: 224, frame: 71680, delays: "00000000", banks: [], checksum: 0 },
  ts2068: { ...SCLD, frame: 58688, first: 9168, checksum: 1975529472 },
};

export function delayAt({ first, line, delays }, tstate) {
  const since = tstate - first;
  return since >= 0 && since < 192 * line && since % line < 128 ? Number(delays[(since % line) % 8]) : 0;
}

export async function boardOf(model, changes = {}, options = {}) {
  const board = new Board(model, await loadRoms(model), options);
  board.restore({ ...powerOnState(model), ...changes });
  return board;
}

/** Runs one instruction at a T-state of the present frame, and returns how long it took. */
export function execute(board, tstate, code, registers = {}) {
  const { pc = 0x8000 } = registers;
  board.write(pc, Uint8Array.from(code));
  Object.assign(board.cpu, { halted: false, ...registers, pc });
  board.tstate = tstate;
  board.step();
  return board.tstate - tstate;
}

/** OUT (C),A. It has two fetches of 4 T-states, so its I/O cycle starts at `tstate` + 8. */
export function out(board, port, value, tstate = board.tstate) {
  return execute(board, tstate, [0xed, 0x79], { bc: port, a: value });
}

/** IN A,(C), whose I/O cycle likewise starts at `tstate` + 8. */
export function input(board, port, tstate = board.tstate) {
  execute(board, tstate, [0xed, 0x78], { bc: port });
  return board.cpu.a;
}
