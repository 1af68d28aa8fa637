import { expect, test } from "vitest";
import { Playout } from "../../../web/sound/playout.ts";

const RATE = 48_000;
const FRAME = 958;
const QUANTUM = 128;
const PITCH = (2 * Math.PI * 200) / RATE;
/** The steepest that the tone itself gets, and what a fade of 3 ms may add. A click is up to 2. */
const SMOOTH = PITCH + 2 / (0.003 * RATE);

/** Plays a tone that is made a frame at a time, on a display's refreshes, by a clock that runs at `speed`. */
function simulate({ seconds, speed = 1, refreshHz = 60, stalled = (_time) => false, catchUp = 4 }) {
  const playout = new Playout(RATE);
  const output = new Float32Array(QUANTUM);
  const log = { steepest: 0, waits: [], loudness: [] };
  let [frames, made, refreshes, last] = [0, 0, 0, 0];
  for (let played = 0; played < seconds * RATE; played += QUANTUM) {
    const time = played / RATE;
    if (time * refreshHz >= refreshes && ++refreshes && !stalled(time)) {
      const due = Math.floor((time * speed * RATE) / FRAME);
      for (frames = Math.max(frames, due - catchUp); frames < due; frames++) {
        log.waits.push({ time, wait: playout.queued });
        playout.push(new Float32Array(FRAME).map(() => Math.sin(PITCH * made++)));
      }
    }
    playout.pull(output);
    for (const sample of output) {
      log.steepest = Math.max(log.steepest, Math.abs(sample - last));
      last = sample;
    }
    log.loudness.push(Math.abs(output[0]) + Math.abs(output[60]));
  }
  const longestWait = (from) => Math.max(...log.waits.filter(({ time }) => time >= from).map(({ wait }) => wait));
  return { ...log, longestWait, underruns: playout.underruns };
}

test.each([
  [1, 60],
  [1.003, 60],
  [0.997, 60],
  [1, 144],
  [1.001, 50],
  [0.997, 50],
])("a clock at %d of the sound card's, on a %i Hz display, never runs dry or falls behind", (speed, refreshHz) => {
  const { underruns, steepest, longestWait } = simulate({ seconds: 30, speed, refreshHz });
  expect(underruns).toBe(0);
  expect(steepest).toBeLessThan(SMOOTH);
  expect(longestWait(5)).toBeLessThan(refreshHz === 50 ? 0.04 : 0.03);
});

test("a stall fades out and in without a click, and leaves no lasting delay", () => {
  const { underruns, steepest, longestWait } = simulate({ seconds: 8, stalled: (time) => time > 2 && time < 2.3 });
  expect(underruns).toBe(1);
  expect(steepest).toBeLessThan(SMOOTH);
  expect(longestWait(6)).toBeLessThan(0.035);
});

test("a flood of frames is skipped over without a click", () => {
  const stalled = (time) => time > 1 && time < 2;
  const { steepest, longestWait } = simulate({ seconds: 6, stalled, catchUp: 100 });
  expect(steepest).toBeLessThan(SMOOTH);
  expect(longestWait(2.6)).toBeLessThan(0.05);
});

test("when frames stop, what was queued is played and then there is silence", () => {
  const { loudness } = simulate({ seconds: 2, stalled: (time) => time > 1 });
  const at = (seconds) => Math.floor((seconds * RATE) / QUANTUM);
  expect(loudness[at(1)]).toBeGreaterThan(0.5);
  expect(Math.max(...loudness.slice(at(1.06)))).toBe(0);
});
