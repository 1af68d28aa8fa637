import type { ScreenHost } from "../host.ts";
import { keyPressedOn } from "./advice.ts";

interface PressHandlers {
  /** `id` tells this press from any others that are under way. */
  down(id: string, button: HTMLButtonElement): void;
  up(id: string): void;
}

/** Reports when the buttons in a group of on-screen keys go down and come up, by touch, mouse or keyboard. */
export function watchPresses(group: HTMLElement, host: ScreenHost, { down, up }: PressHandlers): void {
  function press(id: string, event: Event): boolean {
    const button = (event.target as Element).closest("button");
    if (!button) return false;
    host.paused = false;
    keyPressedOn("screen");
    down(id, button);
    return true;
  }

  group.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !press(`pointer ${event.pointerId}`, event)) return;
    // A mouse may be let go anywhere. A finger's events stay with its key in any case.
    if (event.pointerType === "mouse") group.setPointerCapture(event.pointerId);
    host.screen.focus({ preventScroll: true });
  });
  for (const type of ["pointerup", "pointercancel"] as const) {
    group.addEventListener(type, (event) => up(`pointer ${event.pointerId}`));
  }
  // The focus stays on the screen, and a long press brings up no menu.
  for (const type of ["mousedown", "contextmenu"]) group.addEventListener(type, (event) => event.preventDefault());
  // A click with no pointer behind it comes from Enter, Space or a screen reader.
  group.addEventListener("click", (event) => {
    if (event.detail === 0 && !event.pointerType && press("click", event)) up("click");
  });
}
