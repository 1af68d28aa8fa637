import { SoundOutput } from "../sound/index.ts";
import type { Player } from "./player.ts";
import { DEFAULT_VOLUME } from "./toolbar.ts";

const INAUDIBLE = 1e-4;
/**
 * Playing silence costs more than running the machine, but waking the sound card loses the start of a sound. So it is
 * kept awake for five seconds after a sound, and after a key too if the machine has been heard in the last minute.
 */
const AWAKE_FRAMES = 250;
const LATELY_FRAMES = 3000;
/** The end of a load makes the speaker tick, which is no sign that the program has any sound. */
const SETTLING_FRAMES = 25;

/** Every change of level is spread over sixteen samples, so not all need be looked at. */
function isAudible(samples: Float32Array): boolean {
  for (let at = 0; at < samples.length; at += 7) if (Math.abs(samples[at]!) > INAUDIBLE) return true;
  return false;
}

/** Plays the machine's sound while it runs at its own speed. Returns a function that ends it. */
export function attachSound(player: Player): () => void {
  const output = new SoundOutput();
  const lifetime = new AbortController();
  let started = false;
  let sinceSound = Infinity;
  let awakeFor = 0;
  let played = 0;
  const wake = (): void => {
    if (sinceSound < LATELY_FRAMES) awakeFor = AWAKE_FRAMES;
    if (awakeFor > 0 || !started) output.start();
    started = true;
  };
  const play = (samples: Float32Array): void => {
    const audible = isAudible(samples);
    played++;
    if (audible) player.noteSound();
    sinceSound = audible && played > SETTLING_FRAMES ? 0 : sinceSound + 1;
    awakeFor = audible ? AWAKE_FRAMES : awakeFor - 1;
    if (awakeFor > 0) output.play(samples);
  };
  // Browsers allow sound to start only from something that the user does.
  for (const gesture of ["pointerup", "keydown"]) {
    document.addEventListener(gesture, wake, { capture: true, signal: lifetime.signal });
  }
  let stopListening: (() => void) | undefined;
  const listen = (wanted: boolean): void => {
    if (wanted) stopListening ??= player.machine.onSound(output.sampleRate, play);
    else {
      stopListening?.();
      stopListening = undefined;
    }
  };
  const applySettings = (): void => {
    output.volume = player.setting("volume", DEFAULT_VOLUME);
    output.muted = player.setting("muted", false);
  };
  player.on("machine", () => {
    listen(false);
    played = 0;
    sinceSound = Infinity;
  });
  player.on("before-frame", () => listen(player.speed === 1 && !output.muted));
  player.settings.on("change", applySettings);
  applySettings();
  return (): void => {
    lifetime.abort();
    output.close();
  };
}
