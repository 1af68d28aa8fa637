import { MODELS, powerOnState } from "../../src/ula/index.ts";

/** A small seeded generator (mulberry32). */
export function seeded(seed) {
  let state = seed >>> 0;
  const below = (n) => {
    state = (state + 0x6d2b79f5) >>> 0;
    let t = Math.imul(state ^ (state >>> 15), state | 1);
    t ^= t + Math.imul(t ^ (t >>> 7), t | 61);
    return Math.floor((((t ^ (t >>> 14)) >>> 0) / 2 ** 32) * n);
  };
  return { below, pick: (items) => items[below(items.length)] };
}

/** Code lies in short stretches across each page boundary, so that it runs from one kind of memory into another. */
const ISLANDS = [0x0000, 0x1fc0, 0x3fc0, 0x5ac0, 0x7fc0, 0xbfc0, 0xdfc0, 0xffc0];
const ISLAND_SIZE = 0x80;

export const codeAddress = (random) => (random.pick(ISLANDS) + random.below(ISLAND_SIZE)) & 0xffff;

function instruction(random, selfModifying) {
  const { below, pick } = random;
  const word = (value) => [value & 0xff, value >> 8];
  const code = () => word(codeAddress(random));
  const data = () =>
    below(100) < selfModifying ? code() : word(pick([0x4100, 0x5900, 0x6100, 0x9000, 0xc800]) + below(64));
  const near = () => (below(28) - 18) & 0xff;
  const arithmetic = () => [0x80 + below(0x40)];
  return pick([
    arithmetic,
    arithmetic,
    arithmetic,
    () => [0x40 + below(0x30)],
    () => [(below(8) << 3) | pick([4, 5, 7])],
    () => [(below(8) << 3) | pick([4, 5, 7])],
    () => [pick([0x37, 0x3f, 0x08, 0xd9, 0xeb, 0xe3, 0x09, 0x19, 0x23, 0x1b, 0xfb])],
    () => [below(256)],
    () => [0xcb, below(256)],
    () => [0xed, pick([0x40 + below(0x40), 0xa0 + below(0x20), 0x5f])],
    () => [pick([0xdd, 0xfd]), below(256), below(8)],
    () => [pick([0xdd, 0xfd]), 0xcb, below(8), below(256)],
    () => [0xc6 | (below(8) << 3), below(256)],
    () => [pick([0x10, 0x20, 0x28, 0x30, 0x38]), near()],
    () => [pick([0x10, 0x20, 0x28, 0x30, 0x38]), below(8)],
    () => [pick([0xcd, 0xc3, 0xc2 | (below(8) << 3), 0xc4 | (below(8) << 3)]), ...code()],
    () => [pick([0xc9, 0xc0 | (below(8) << 3), 0xc5 | (below(4) << 4), 0xc1 | (below(4) << 4)])],
    () => [pick([0x32, 0x22, 0x3a, 0x2a, 0x21, 0x11, 0x31]), ...data()],
    () => [0x21, ...code(), pick([0xe9, 0xe5, 0x7e])],
    () => [0x11, ...data(), 0x01, 1 + below(40), 0, 0xed, pick([0xb0, 0xb8, 0xb1])],
    () => [pick([0xd3, 0xdb]), pick([0xfe, 0xfe, 0xff, 0xf4, 0xf6, 0x1f])],
    () => [0xe6, 0x1f, 0x01, ...word(pick([0x7ffd, 0x7ffd, 0x1ffd, 0xfffd, 0xbffd])), 0xed, pick([0x79, 0x79, 0x78])],
  ])();
}

/** 16K of code. What strays off the islands soon meets a jump back onto one. */
function page(random, selfModifying, size = 0x4000) {
  const bytes = new Uint8Array(size);
  for (let at = 0; at + 8 <= size; at += 8) {
    const address = codeAddress(random);
    bytes.set([0xc3, address & 0xff, address >> 8], at + 5);
  }
  for (const start of [0, 0x1ac0, 0x1fc0, 0x3fc0].filter((offset) => offset < size)) {
    const run = [];
    while (run.length < ISLAND_SIZE) run.push(...instruction(random, selfModifying));
    bytes.set(run.slice(0, size - start), start);
  }
  return bytes;
}

/** ROMs and a state for a machine that is full of random code. */
export function randomMachine(random, model) {
  const selfModifying = random.pick([0, 5, 50]);
  const state = powerOnState(model);
  for (const bank of MODELS[model].ramBanks) state.ram[bank] = page(random, selfModifying);
  state.lateTiming = random.below(2) === 1;
  if (MODELS[model].hasDock) {
    state.cartridge = [0, 3, 4].map((chunk) => {
      return { bank: "dock", chunk, writable: chunk > 0, bytes: page(random, selfModifying, 0x2000) };
    });
  }
  return { state, roms: MODELS[model].romSizes.map((size) => page(random, selfModifying, size)) };
}
