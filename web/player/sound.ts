import { SoundOutput } from "../sound/index.ts";
import type { Player } from "./player.ts";
import { DEFAULT_VOLUME } from "./toolbar.ts";

/** Plays the machine's sound while it runs at its own speed. Returns a function that ends it. */
export function attachSound(player: Player): () => void {
  const output = new SoundOutput();
  const lifetime = new AbortController();
  // Browsers allow sound to start only from something that the user does.
  for (const gesture of ["pointerup", "keydown"]) {
    document.addEventListener(gesture, () => output.start(), { capture: true, signal: lifetime.signal });
  }
  let stopListening: (() => void) | undefined;
  const listen = (wanted: boolean): void => {
    if (wanted) stopListening ??= player.machine.onSound(output.sampleRate, (samples) => output.play(samples));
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
  player.on("before-frame", () => listen(player.speed === 1));
  player.settings.on("change", applySettings);
  applySettings();
  return (): void => {
    lifetime.abort();
    output.close();
  };
}
