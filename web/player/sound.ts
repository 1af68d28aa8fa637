import { SoundOutput } from "../sound/index.ts";
import type { Player } from "./player.ts";
import { DEFAULT_VOLUME } from "./toolbar.ts";

const INAUDIBLE = 1e-4;
/** Playing silence costs as much as running the machine, so after five seconds of it the sound card is let go. */
const SILENT_FRAMES_PLAYED = 250;

/** Plays the machine's sound while it runs at its own speed. Returns a function that ends it. */
export function attachSound(player: Player): () => void {
  const output = new SoundOutput();
  const lifetime = new AbortController();
  let silentFrames = 0;
  const wake = (): void => {
    silentFrames = 0;
    output.start();
  };
  const play = (samples: Float32Array): void => {
    silentFrames = samples.some((sample) => Math.abs(sample) > INAUDIBLE) ? 0 : silentFrames + 1;
    if (silentFrames < SILENT_FRAMES_PLAYED) output.play(samples);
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
  player.on("machine", () => listen(false));
  player.on("before-frame", () => listen(player.speed === 1 && !output.muted));
  player.settings.on("change", applySettings);
  applySettings();
  return (): void => {
    lifetime.abort();
    output.close();
  };
}
