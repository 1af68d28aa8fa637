import { frameTStates, MODELS, powerOnState } from "../../src/ula/index.ts";

/** A seeded source of whole numbers below a limit. */
export function random(seed) {
  let x = seed * 0x9e3779b1 || 1;
  return (limit) => {
    x ^= x << 13;
    x ^= x >>> 17;
    x ^= x << 5;
    return (x >>> 0) % limit;
  };
}

/** Runs, noise and plenty of EDs, which are what the Z80 format's packing has to get right. */
function memory(next, size) {
  const bytes = new Uint8Array(size);
  for (let at = 0; at < size; ) {
    const run = next(8) === 0 ? next(600) : 1 + next(5);
    bytes.fill(next(3) === 0 ? 0xed : next(256), at, at + run);
    at += run;
  }
  return bytes;
}

/** A state of the model with every field set at random. */
export function randomState(id, seed) {
  const next = random(seed);
  const model = MODELS[id];
  const state = powerOnState(id);
  for (const [name, value] of Object.entries(state.cpu)) {
    state.cpu[name] = typeof value === "boolean" ? next(2) === 1 : next(65536);
  }
  Object.assign(state.cpu, { i: next(256), r: next(256), q: next(256), im: next(3) });
  Object.assign(state, { issue2: next(2) === 1, lateTiming: next(2) === 1 });
  Object.assign(state, { frame: next(2 ** 30) * 1024 + 5, tstate: next(frameTStates(model)) });
  for (const bank of model.ramBanks) state.ram[bank] = memory(next, 16384);
  state.ports.fe = next(256);
  if (model.ramBanks.length === 8) state.ports.p7ffd = next(256);
  if (model.paging === "plus2a") state.ports.p1ffd = next(256);
  if (model.paging === "timex") Object.assign(state.ports, { f4: next(256), ff: next(256) });
  if (model.sound !== "beeper") state.ay = { selected: next(16), registers: memory(next, 16) };
  for (const bank of model.hasDock ? ["dock", "exrom", "home"] : []) {
    state.cartridge.push({ bank, chunk: next(8), writable: next(2) === 1, bytes: memory(next, 8192) });
  }
  return state;
}

/** A random state with only what the Z80 format has fields for. */
export function z80State(id, seed) {
  const state = randomState(id, seed);
  Object.assign(state.cpu, { memptr: 0, q: 0, halted: false, interruptBlocked: false, afterLoadAir: false });
  state.ports.fe &= 7;
  return { ...state, frame: 0, lateTiming: false, cartridge: [] };
}

/** A random state with only what the SNA format has fields for. */
export function snaState(id, seed) {
  const state = z80State(id, seed);
  Object.assign(state.cpu, { iff1: state.cpu.iff2, sp: 0x9000 });
  if (id === "48") state.ram[2].set([state.cpu.pc & 255, state.cpu.pc >> 8], 0x0ffe);
  return { ...state, tstate: 0, issue2: false, ay: powerOnState(id).ay };
}

/** The state with its memory as text, which `toEqual` compares far faster. */
export function comparable(state) {
  const text = (bytes) => Buffer.from(bytes).toString("base64");
  return {
    ...state,
    ram: Object.entries(state.ram).map(([bank, bytes]) => [bank, text(bytes)]),
    cartridge: state.cartridge.map((chunk) => ({ ...chunk, bytes: text(chunk.bytes) })),
  };
}
