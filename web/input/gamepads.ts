import type { Control } from "./joystick-map.ts";

/** Buttons of the standard gamepad layout. */
const BUTTON_NUMBERS: Readonly<Record<Control, number[]>> = {
  up: [12],
  down: [13],
  left: [14],
  right: [15],
  fire: [0, 6, 7],
  B: [1],
  X: [2],
  Y: [3],
  Select: [8],
  Start: [9],
};
const DEAD_ZONE = 0.45;

function controlsOf({ axes: [x = 0, y = 0], buttons }: Gamepad): Control[] {
  const lean: Partial<Record<Control, number>> = { up: -y, down: y, left: -x, right: x };
  return (Object.keys(BUTTON_NUMBERS) as Control[]).filter(
    (control) => (lean[control] ?? 0) > DEAD_ZONE || BUTTON_NUMBERS[control].some((index) => buttons[index]?.pressed),
  );
}

/** Asking for gamepads keeps a thread of the browser awake, so nothing asks until one has announced itself. */
let hasSeenGamepad = false;
window.addEventListener("gamepadconnected", () => {
  hasSeenGamepad = true;
});

/** What is pressed on each gamepad that is connected. */
export function readGamepads(): Control[][] {
  if (!hasSeenGamepad) return [];
  try {
    return navigator.getGamepads().flatMap((pad) => (pad ? [controlsOf(pad)] : []));
  } catch {
    // An insecure page, or a frame whose permissions leave gamepads out.
    return [];
  }
}
