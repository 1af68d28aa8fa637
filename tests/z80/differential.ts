import { isDeepStrictEqual } from "node:util";
import { expect } from "vitest";
import { Spectrum } from "../../src/index.ts";
import { Board, loadDevices, MODELS, SoundRenderer } from "../../src/ula/index.ts";
import { codeAddress, randomMachine, seeded } from "./random-machine.ts";

await Promise.all(Object.values(MODELS).map(loadDevices));

/** Something that a host might do between two runs, as a function to apply to both boards. */
function disturbance(random, saved) {
  const { below, pick } = random;
  const [address, byte] = [codeAddress(random), below(256)];
  const edges = Array.from({ length: 60 }, (_, i) => i * 1200 + below(1200));
  const registers = {
    pc: address,
    sp: pick([0x9100, 0x5c00, 0x5b02, 0x8003, 0xc900, codeAddress(random)]),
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
export function compare(seed, model, translate, runs) {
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
  // The policy that ships waits thousands of frames unless it is told that the run is long.
  boards[1].expectFrames(1_000_000);
  // Runs count from the first translation.
  for (let left = runs; left > 0 && boards[0].frame < 20_000; left -= Math.sign(boards[1].translations.made)) {
    boards.forEach(disturbance(random, state));
    const span = random.pick(translate === true ? [70_000, 1_000_000, 1_000_000] : [300, 5000, 70_000]);
    const until = boards[0].tstate + random.below(span);
    const { end } = agree("the run", (board) => advance(board, until));
    if (boards[1].translations.made === 0) continue;
    agree("the state", (board) => board.capture());
    if (end !== "frame") continue;
    agree("the picture", (board) => board.picture());
    agree("the sound", (board, index) => sounds[index].render(board.lastFrame));
  }
  return boards[1].translations.made;
}

const LISTING = `10 DIM a$(20): FOR i=1 TO 9e9: LET a$(1+RND*19)=CHR$ (65+RND*25)
20 PRINT AT i-INT (i/20)*20,0;a$;SQR i: PLOT RND*255,RND*175: BEEP .001,RND*30: NEXT i`;

/** Runs BASIC on the model's own ROM, with and without translation, and gives how many instructions were translated. */
export async function compareBasic(model, frames) {
  const listing = new TextEncoder().encode(LISTING);
  const { machine } = await Spectrum.open(listing, { machine: model, fileName: "busy.bas" });
  const plain = (await Spectrum.open(machine.snapshot("jszx"), { translate: false })).machine;
  machine.board.expectFrames(1_000_000);
  for (let frame = 0; frame < frames; frame += 50) {
    for (const each of [machine, plain]) each.runFrames(50);
    const isSame = isDeepStrictEqual(machine.board.capture(), plain.board.capture());
    if (!isSame) expect.fail(`${model}: BASIC differs by frame ${frame + 50}`);
  }
  expect(machine.report).toBeUndefined();
  return machine.board.translations.instructions;
}
