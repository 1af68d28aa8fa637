import type { ScreenHost } from "../host.ts";
import { addStyles } from "../ui/index.ts";
import barCss from "./bar.css?inline";
import { Joystick } from "./joystick.ts";
import keyboardCss from "./keyboard.css?inline";
import { OnScreenKeyboard } from "./keyboard.ts";
import modesCss from "./modes.css?inline";
import { listenToKeys } from "./physical.ts";
import { send } from "./send.ts";

export { keyAdvice, rejectedLineAdvice } from "./advice.ts";
export { passKey, returnKeysAfterPointer } from "./focus.ts";

export interface PageInput {
  /** Draws the on-screen keyboard, filling the width of a container that is already in its document or shadow tree. */
  keyboard(container: HTMLElement): void;
  /** Draws the touch joystick, in such a container. */
  touchJoystick(container: HTMLElement): Promise<void>;
  /** Types pasted text. */
  type(text: string): void;
  dispose(): void;
}

/** Connects the computer's keyboard and gamepads to a machine. */
export function attachInput(host: ScreenHost): PageInput {
  const listeners = new AbortController();
  const joystick = new Joystick(host);
  let onScreen: OnScreenKeyboard | undefined;
  let wasPaused = host.paused;

  // A state that was stored or wound back to may have been captured with a key or the stick held.
  function startAfresh(): void {
    if (host.spectrum.machine.typist.holding) send(host, { kind: "key-up" });
    joystick.restart();
  }

  function paceChanged(): void {
    if (wasPaused && !host.paused) startAfresh();
    wasPaused = host.paused;
  }

  listenToKeys(host, joystick, listeners.signal);
  window.addEventListener("blur", () => onScreen?.release(), { signal: listeners.signal });
  const removers = [
    host.on("before-frame", () => joystick.poll()),
    host.on("draw", () => onScreen?.update()),
    host.on("machine", startAfresh),
    host.on("pace", paceChanged),
  ];

  return {
    keyboard(container: HTMLElement): void {
      addStyles(container, keyboardCss + modesCss + barCss);
      onScreen = new OnScreenKeyboard(host);
      container.append(onScreen.element);
    },
    async touchJoystick(container: HTMLElement): Promise<void> {
      (await import("./touch-joystick.ts")).mountTouchJoystick(container, host, joystick);
    },
    type: (text) => send(host, { kind: "type", text }),
    dispose(): void {
      listeners.abort();
      joystick.dispose();
      for (const remove of removers) remove();
    },
  };
}
