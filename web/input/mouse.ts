import type { MouseButtons } from "../../src/internal.ts";
import type { ScreenHost } from "../host.ts";

/** The picture's width in the Spectrum's pixels, border included. */
const PICTURE_WIDTH = 320;
/** A program tells the direction of a movement from the change in an 8-bit counter, so a frame's must be well under 128. */
const LONGEST_STEP = 60;
/** Each state of the buttons lasts this long, so that a program sees even the quickest click. */
const BUTTON_FRAMES = 3;
/** A touch that moves less than this many of the page's pixels is a tap. */
const TAP_SLOP = 8;
/** A touch this soon after a tap holds the button down, as on a laptop's pad. */
const DRAG_WITHIN_MS = 300;

/**
 * Makes the pointer a Kempston mouse, until the signal aborts. That mouse reports only movement, so the program's
 * pointer cannot be kept under the user's. A click therefore captures a real mouse, and a touch screen acts as a pad.
 */
export function attachMouse(host: ScreenHost, signal: AbortSignal): void {
  const { screen } = host;
  const pending = { x: 0, y: 0 };
  const changes: MouseButtons[] = [];
  let buttons: MouseButtons = {};
  let framesHeld = BUTTON_FRAMES;
  /** The first finger of a touch, how far it has gone, and how many have joined it. */
  let touch: { id: number; x: number; y: number; travel: number; fingers: number; drags: boolean } | undefined;
  let lastTap = -Infinity;
  const isCaptured = (): boolean => (screen.getRootNode() as Document | ShadowRoot).pointerLockElement === screen;

  function move(x: number, y: number): void {
    if (host.paused) return;
    pending.x += (x * PICTURE_WIDTH) / screen.clientWidth;
    pending.y += (y * PICTURE_WIDTH) / screen.clientWidth;
  }

  function hold(next: MouseButtons): void {
    if (JSON.stringify(next) !== JSON.stringify(changes.at(-1) ?? buttons)) changes.push(next);
  }

  function beforeFrame(): void {
    const step = (distance: number): number => Math.max(-LONGEST_STEP, Math.min(LONGEST_STEP, Math.trunc(distance)));
    const [dx, dy] = [step(pending.x), step(pending.y)];
    // A click waits for the movement before it.
    const hasArrived = Math.max(Math.abs(dx), Math.abs(dy)) < LONGEST_STEP;
    const change = ++framesHeld >= BUTTON_FRAMES && hasArrived ? changes.shift() : undefined;
    if (dx === 0 && dy === 0 && !change) return;
    if (change) [buttons, framesHeld] = [change, 0];
    pending.x -= dx;
    pending.y -= dy;
    host.spectrum.machine.moveMouse(dx, dy, buttons);
  }

  function onMouse(event: PointerEvent): void {
    if (event.type === "pointermove") move(event.movementX, event.movementY);
    // Where it cannot be captured, as in a frame, it still works while it is over the screen.
    const isWanted = event.type === "pointerdown" && !host.paused && !host.spectrum.machine.typist.atEditor;
    if (isWanted && !isCaptured()) screen.requestPointerLock?.()?.catch(() => undefined);
    const held = { left: 1, right: 2, middle: 4 };
    hold(
      Object.fromEntries(Object.entries(held).flatMap(([name, bit]) => (event.buttons & bit ? [[name, true]] : []))),
    );
  }

  function onTouch({ type, pointerId: id, clientX: x, clientY: y, timeStamp }: PointerEvent): void {
    if (type === "pointerdown") {
      if (touch) touch.fingers++;
      touch ??= { id, x, y, travel: 0, fingers: 1, drags: timeStamp - lastTap < DRAG_WITHIN_MS };
      if (touch.drags) hold({ left: true });
    }
    if (touch?.id !== id || type === "pointerdown") return;
    if (type === "pointermove") {
      move(x - touch.x, y - touch.y);
      Object.assign(touch, { x, y, travel: touch.travel + Math.hypot(x - touch.x, y - touch.y) });
      return;
    }
    if (type === "pointerup" && touch.travel < TAP_SLOP && !touch.drags) {
      hold(touch.fingers > 1 ? { right: true } : { left: true });
      lastTap = timeStamp;
    }
    hold({});
    touch = undefined;
  }

  for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel"] as const) {
    screen.addEventListener(type, (event) => (event.pointerType === "mouse" ? onMouse : onTouch)(event), { signal });
  }
  screen.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
  // A tap is the program's, and no longer asks for the on-screen keyboard.
  screen.addEventListener("click", (event) => event.stopImmediatePropagation(), { signal, capture: true });
  screen.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && hold({}), { signal });
  screen.classList.add("has-mouse");
  const stop = host.on("before-frame", beforeFrame);
  signal.addEventListener("abort", () => {
    stop();
    screen.classList.remove("has-mouse");
    if (isCaptured()) document.exitPointerLock();
  });
  host.notify(
    matchMedia("(pointer: coarse)").matches
      ? "A mouse is plugged in. Slide a finger over the screen to move it, and tap to click."
      : "A mouse is plugged in. Click the screen to give it yours, and press Escape to have it back.",
    { until: signal },
  );
}
