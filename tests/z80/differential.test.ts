import { isDeepStrictEqual } from "node:util";
import { expect, test } from "vitest";
import { Board, MODEL_IDS, SoundRenderer } from "../../src/ula/index.ts";
import { codeAddress, randomMachine, seeded } from "./random-machine.ts";

/** Something that a host might do between two runs, as a function to apply to both boards. */
function disturbance(random, saved) {
  const { below, pick } = random;
  const [address, byte] = [codeAddress(random), below(256)];
  const edges = Array.from({ length: 60 }, (_, i) => i * 1200 + below(1200));
  const registers = {
    pc: address,
    sp: pick([0x9100, 0x5c00, 0xc900, codeAddress(random)]),
    ix: pick([0x9000, 0x4100]),
    iy: pick([0xc800, codeAddress(random)]),
    i: pick([0x3f, 0x3f, 0x3f, 0x80, 0x40, 0xfe]),
    im: below(3),
    iff1: below(2) === 1,
    halted: false,
  };
  const restart = (board) => Object.assign(board.cpu, registers);
  return pick([
    ...new Array(12).fill(restart),
    (board) => board.poke(address, byte),
    (board) => board.setTapeSignal(byte & 1, edges),
    (board) => board.setKeys(byte & 1 ? ["q", "CAPS"] : []),
    (board) => board.restore(saved),
    (board) => (byte < 40 ? board.addStop(board.locate(address)) : board.removeStop(board.locate(address))),
    (board) => (byte < 80 ? board.addWatch(board.locate(address)) : board.removeWatch(board.locate(address))),
  ]);
}

/** Runs a board to a T-state or the frame's end, and lists where it stopped on the way. */
function advance(board, until) {
  const stops = [];
  for (let end = board.run(until); ; end = board.run(until)) {
    stops.push(end, board.tstate, board.cpu.pc, board.cpu.af, board.cpu.memptr, board.cpu.q, board.fetches);
    if (end === "frame" || end === "limit") return { end, stops };
  }
}

/** Runs one random machine with and without translation, and gives the number of translations that were made. */
function compare(seed, model, translate, runs) {
  const random = seeded(seed);
  const { state, roms } = randomMachine(random, model);
  const boards = [false, translate].map((mode) => new Board(model, roms, { translate: mode }));
  const sounds = boards.map((board) => new SoundRenderer(board.model, 44_100));
  const agree = (what, look) => {
    const [interpreted, translated] = boards.map(look);
    if (isDeepStrictEqual(interpreted, translated)) return interpreted;
    expect.fail(`seed ${seed}, ${model}, translate ${translate}: ${what} differs in frame ${boards[0].frame}`);
  };
  for (const board of boards) board.restore(state);
  for (let run = 0; run < runs; run++) {
    boards.forEach(disturbance(random, state));
    // Code takes thousands of frames to get hot by itself.
    const span = translate === true ? 1_000_000 : random.pick([300, 5000, 70_000]);
    const until = boards[0].tstate + random.below(span);
    const { end } = agree("the run", (board) => advance(board, until));
    agree("the state", (board) => board.capture());
    if (end !== "frame") continue;
    agree("the picture", (board) => board.picture());
    agree("the sound", (board, index) => sounds[index].render(board.lastFrame));
  }
  return boards[1].translations.made;
}

test.each(MODEL_IDS)("random and self-modifying programs run the same when translated, on the %s", (model) => {
  for (const seed of [1, 2]) {
    expect(compare(seed * 100 + MODEL_IDS.indexOf(model), model, "eager", 120)).toBeGreaterThan(20);
  }
});

test("they also run the same when the translator picks the hot code", () => {
  expect(compare(7, "128", true, 3000)).toBeGreaterThan(5);
});

const minutes = Number(process.env.JSZX_SOAK_MINUTES ?? 0);

test.runIf(minutes > 0)("and go on doing so for JSZX_SOAK_MINUTES", { timeout: 0 }, async () => {
  const first = Number(process.env.JSZX_SOAK_SEED ?? 1000);
  const end = Date.now() + minutes * 60_000;
  let [seed, made] = [first, 0];
  for (; Date.now() < end; seed++) {
    const model = MODEL_IDS[seed % MODEL_IDS.length];
    made += seed % 4 === 0 ? compare(seed, model, true, 6000) : compare(seed, model, "eager", 500);
    await new Promise(setImmediate);
  }
  console.log(`Seeds ${first} to ${seed - 1}: ${made} translations, no difference.`);
  expect(made).toBeGreaterThan(0);
});
