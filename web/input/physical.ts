import type { ScreenHost } from "../host.ts";
import { keyPressedOn } from "./advice.ts";
import { DeadKeys } from "./dead-keys.ts";
import type { Joystick } from "./joystick.ts";
import { typingMode } from "./preferences.ts";
import { send } from "./send.ts";
import { CharacterReader, keyByPosition } from "./translate.ts";

/** Chromium tells a secure page what each key bears. Elsewhere the layout is learnt as keys are pressed. */
async function learnLayout(deadKeys: DeadKeys): Promise<void> {
  const { keyboard } = navigator as { keyboard?: { getLayoutMap(): Promise<Map<string, string>> } };
  const layout = await keyboard?.getLayoutMap?.().catch(() => undefined);
  for (const [code, character] of layout ?? []) deadKeys.notice({ code, level: 0 }, character);
}

/** Sends the computer's keyboard to the machine while its screen has the focus, until the signal aborts. */
export function listenToKeys(host: ScreenHost, joystick: Joystick, signal: AbortSignal): void {
  const { screen } = host;
  const deadKeys = new DeadKeys(navigator.language);
  const characters = new CharacterReader(/Mac|iPhone|iPad/.test(navigator.userAgent), deadKeys);
  const down = new Set<string>();
  // Some phones' keyboards give no code.
  const idOf = (event: KeyboardEvent): string => event.code || event.key.toLowerCase();

  function release(id: string): void {
    if (down.delete(id)) send(host, { kind: "key-up", id });
  }

  function releaseAll(): void {
    for (const id of down) release(id);
    joystick.keyUp();
    characters.forget();
  }

  function keyDown(event: KeyboardEvent): void {
    // macOS reports no key as let go while Command is down.
    if (event.metaKey) releaseAll();
    if (event.defaultPrevented || event.metaKey || host.paused) return;
    keyPressedOn("computer");
    const isJoystick = joystick.keyDown(event.code);
    if (isJoystick) event.preventDefault();
    if (isJoystick && joystick.arrowsSteer) return;
    const { key: name, code, shiftKey } = event;
    // While Alt or Ctrl is the fire button, it does not make shortcuts of the other keys.
    const [ctrlKey, altKey] = joystick.isFiring ? [false, false] : [event.ctrlKey, event.altKey];
    const press = {
      key: name,
      code,
      shiftKey,
      ctrlKey,
      altKey,
      metaKey: false,
      altGraph: event.getModifierState("AltGraph"),
    };
    const key = typingMode(host) === "natural" ? characters.read(press) : keyByPosition(press, down.has("AltRight"));
    if (!key) return;
    event.preventDefault();
    if (isJoystick) {
      // Only a tap, since by the time that it is let go a game may have begun, and be steered by it.
      send(host, { kind: "key-down", id: code, key, repeat: event.repeat });
      send(host, { kind: "key-up", id: code });
      return;
    }
    if (event.repeat && (!down.has(idOf(event)) || "exact" in key)) return;
    down.add(idOf(event));
    send(host, { kind: "key-down", id: idOf(event), key, repeat: event.repeat });
  }

  function keyUp(event: KeyboardEvent): void {
    // Letting go of Alt would otherwise open the browser's menu.
    if (joystick.keyUp(event.code) || down.has(idOf(event))) event.preventDefault();
    release(idOf(event));
    // Windows reports only the last of two Shift keys to be let go.
    if (event.key === "Shift" && !event.shiftKey) for (const id of ["ShiftLeft", "ShiftRight"]) release(id);
  }

  learnLayout(deadKeys);
  screen.addEventListener("keydown", keyDown, { signal });
  screen.addEventListener("keyup", keyUp, { signal });
  screen.addEventListener("focus", () => joystick.claimGamepads(), { signal });
  screen.addEventListener("blur", releaseAll, { signal });
  window.addEventListener("blur", releaseAll, { signal });
  document.addEventListener("visibilitychange", releaseAll, { signal });
}
