import type { Machine } from "../index.ts";

const FRAMES_PER_PICTURE = 50;
const SAMPLE_RATE = 48_000;

/** Frames a second, flat out, over about `seconds`. With `everyFrame`, each is drawn and its sound is made. */
export function framesPerSecond(machine: Machine, seconds: number, everyFrame: boolean = false): number {
  const stopSound = everyFrame ? machine.onSound(SAMPLE_RATE, () => {}) : undefined;
  const start = performance.now();
  let frames = 0;
  let elapsed = 0;
  do {
    for (let frame = 0; frame < FRAMES_PER_PICTURE; frame++) {
      machine.runFrames(1);
      if (everyFrame || frame === 0) machine.screen.picture();
    }
    frames += FRAMES_PER_PICTURE;
    elapsed = (performance.now() - start) / 1000;
  } while (elapsed < seconds);
  stopSound?.();
  return frames / elapsed;
}
