import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Clock } from "../../../web/player/clock.ts";

beforeEach(() => {
  vi.useFakeTimers();
  vi.stubGlobal(
    "MessageChannel",
    class {
      port1 = { close() {} };
      port2 = { postMessage: () => setTimeout(() => this.port1.onmessage()) };
    },
  );
});
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

/** A clock at 50 frames a second. `times` has the time at which each frame was run. */
function started(changes = () => false, sounds = () => false) {
  const times = [];
  const start = performance.now();
  const clock = new Clock({
    framesPerSecond: () => 50,
    runFrame() {
      times.push(performance.now() - start);
      if (sounds(times.length)) clock.noteSound();
    },
    draw: () => changes(times.length),
  });
  clock.running = true;
  return { clock, times };
}

const gaps = (times) => times.slice(1).map((time, index) => time - times[index]);

test("an idle machine keeps time, and wakes the page only a few times a second", () => {
  const { times } = started();
  vi.advanceTimersByTime(10_000);
  expect(times.length).toBeGreaterThan(489);
  expect(times.length).toBeLessThan(503);
  expect(new Set(times).size).toBeLessThan(65);
});

test("an input is answered at once and frame by frame, and no time is lost by it", () => {
  const { clock, times } = started();
  for (let key = 0; key < 20; key++) {
    vi.advanceTimersByTime(930);
    const { length } = times;
    clock.noteInput();
    vi.advanceTimersByTime(70);
    const answer = times.slice(length);
    expect(answer[0] - (key * 1000 + 930)).toBeLessThanOrEqual(20);
    expect(Math.min(...gaps(answer))).toBeGreaterThan(10);
  }
  expect(Math.abs(times.length - 1000)).toBeLessThan(12);
});

test.each([
  ["moves", (frame) => frame >= 155 && frame % 31 === 0, undefined],
  ["sounds", undefined, (frame) => frame >= 155 && frame % 31 === 0],
])("once a program %s by itself, each frame runs at its own time", (_, changes, sounds) => {
  const { times } = started(changes, sounds);
  vi.advanceTimersByTime(10_000);
  const later = gaps(times.slice(154));
  expect(later.length).toBeGreaterThan(300);
  expect([Math.min(...later) >= 19, Math.max(...later) <= 22]).toEqual([true, true]);
});

test("a stopped clock runs nothing, even from a rest", () => {
  const { clock, times } = started();
  vi.advanceTimersByTime(2100);
  clock.running = false;
  const { length } = times;
  vi.advanceTimersByTime(2000);
  expect([times.length, vi.getTimerCount()]).toEqual([length, 0]);
});
