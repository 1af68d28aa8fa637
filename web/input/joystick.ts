import type { JoystickInput, Key } from "../../src/index.ts";
import type { ScreenHost } from "../host.ts";
import { arrowsAreJoystick, type JoystickKind, joystickKind } from "./preferences.ts";

/** These interfaces are wired across the number keys. */
const WIRING: Readonly<Record<Exclude<JoystickKind, "kempston">, Record<JoystickInput, Key>>> = {
  sinclair1: { left: "6", right: "7", down: "8", up: "9", fire: "0" },
  sinclair2: { left: "1", right: "2", down: "3", up: "4", fire: "5" },
  cursor: { left: "5", down: "6", up: "7", right: "8", fire: "0" },
};

const KEY_INPUTS: Readonly<Record<string, JoystickInput>> = {
  ArrowUp: "up",
  ArrowDown: "down",
  ArrowLeft: "left",
  ArrowRight: "right",
  AltLeft: "fire",
  ControlRight: "fire",
};

/** Buttons of the standard gamepad layout. */
const BUTTONS: Readonly<Record<JoystickInput, number[]>> = {
  up: [12],
  down: [13],
  left: [14],
  right: [15],
  fire: [0, 1, 2, 3, 6, 7],
};
const DEAD_ZONE = 0.45;
const POLL_MS = 8;
const SEARCH_MS = 500;

function readGamepad({ axes: [x = 0, y = 0], buttons }: Gamepad): JoystickInput[] {
  const lean: Record<JoystickInput, number> = { up: -y, down: y, left: -x, right: x, fire: 0 };
  return (Object.keys(BUTTONS) as JoystickInput[]).filter(
    (input) => lean[input] > DEAD_ZONE || BUTTONS[input].some((index) => buttons[index]?.pressed),
  );
}

/** Asking for gamepads keeps a thread of the browser awake, so nothing asks until one has announced itself. */
let hasSeenGamepad = false;
window.addEventListener("gamepadconnected", () => {
  hasSeenGamepad = true;
});

function connectedGamepads(): Gamepad[] {
  if (!hasSeenGamepad) return [];
  try {
    return navigator.getGamepads().filter((pad) => pad !== null);
  } catch {
    // An insecure page, or a frame whose permissions leave gamepads out.
    return [];
  }
}

/** What the machine was last told, so that only changes become inputs. */
interface Sent {
  attached: boolean;
  sticks: string;
  keys: string;
}

/** With several machines on a page, the gamepads go to the one that last had the focus. */
let gamepadOwner: Joystick | undefined;

/** Gamepads and the arrow keys, as the joystick that the user has chosen. */
export class Joystick {
  private readonly keysDown: Set<string> = new Set();
  private pads: JoystickInput[][] = [];
  private nextPoll: number = 0;
  private sent: Sent = { attached: false, sticks: ";", keys: "" };

  constructor(private readonly host: ScreenHost) {
    gamepadOwner ??= this;
  }

  claimGamepads(): void {
    gamepadOwner = this;
  }

  /** Returns whether the key is one of the joystick's. */
  keyDown(code: string): boolean {
    if (!KEY_INPUTS[code] || !arrowsAreJoystick(this.host)) return false;
    this.keysDown.add(code);
    this.update();
    return true;
  }

  /** With no code, every key. Returns whether one of the joystick's was down. */
  keyUp(code?: string): boolean {
    const wasDown = code === undefined ? this.keysDown.size > 0 : this.keysDown.delete(code);
    if (code === undefined) this.keysDown.clear();
    if (wasDown) this.update();
    return wasDown;
  }

  get isFiring(): boolean {
    return [...this.keysDown].some((code) => KEY_INPUTS[code] === "fire");
  }

  /** Cheap enough for every frame. */
  poll(): void {
    const now = performance.now();
    if (now < this.nextPoll) return;
    this.pads = gamepadOwner === this ? connectedGamepads().map(readGamepad) : [];
    this.nextPoll = now + (this.pads.length > 0 ? POLL_MS : SEARCH_MS);
    this.update();
  }

  /** The machine has been replaced, reset or wound back. */
  restart(): void {
    const { machine } = this.host.spectrum;
    const { kempston, joysticks } = machine.capture();
    this.sent = { attached: kempston, sticks: joysticks.join(";"), keys: machine.typist.fixedKeys.join() };
    this.update();
  }

  dispose(): void {
    if (gamepadOwner === this) gamepadOwner = undefined;
  }

  private update(): void {
    const { host, sent } = this;
    const { machine } = host.spectrum;
    const kind = joystickKind(host);
    const [first = [], second = []] = this.pads;
    const one = [...new Set([...first, ...[...this.keysDown].map((code) => KEY_INPUTS[code]!)])];

    // Games look for the interface as they start, so it is plugged in before it is first moved.
    if (kind === "kempston" && !sent.attached && (this.pads.length > 0 || arrowsAreJoystick(host))) {
      machine.setKempston(true);
      sent.attached = true;
    }
    // A second gamepad is the TS2068's second stick, or the other Sinclair port.
    const sticks = kind === "kempston" ? [one, second] : [[], []];
    if (sticks.join(";") !== sent.sticks) {
      machine.setJoystick(sticks[0]!, 0);
      machine.setJoystick(sticks[1]!, 1);
      sent.sticks = sticks.join(";");
    }
    const other = kind === "sinclair1" ? "sinclair2" : kind === "sinclair2" ? "sinclair1" : "cursor";
    const keys =
      kind === "kempston"
        ? []
        : [...one.map((input) => WIRING[kind][input]), ...second.map((input) => WIRING[other][input])];
    if (keys.join() !== sent.keys) machine.setKeys(keys);
    sent.keys = keys.join();
  }
}
