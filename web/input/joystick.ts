import type { JoystickInput, Key } from "../../src/index.ts";
import type { ScreenHost } from "../host.ts";
import { readGamepads } from "./gamepads.ts";
import { actionOf, type Control, isStickInput, type JoystickKind, joystickKind, wiredKey } from "./joystick-map.ts";
import { arrowsAreJoystick } from "./preferences.ts";

const KEY_INPUTS: Readonly<Record<string, JoystickInput>> = {
  ArrowUp: "up",
  ArrowDown: "down",
  ArrowLeft: "left",
  ArrowRight: "right",
  AltLeft: "fire",
  ControlRight: "fire",
};

/** What a second gamepad is, beside each kind that is wired to keys. */
const SECOND = { sinclair1: "sinclair2", sinclair2: "sinclair1", cursor: "cursor", keys: "keys" } as const;
const POLL_MS = 8;
const SEARCH_MS = 500;
/** An editor is not waiting while it deals with a key, which takes it no longer than this. */
const EDITOR_BUSY_FRAMES = 15;
/** The shortest touch lasts this long for the machine, since few games look in every frame. */
const SHORTEST_TOUCH_FRAMES = 3;

/** With several machines on a page, the gamepads go to the one that last had the focus. */
let gamepadOwner: Joystick | undefined;

/** Gamepads, the touch joystick and the arrow keys, as the joystick that the user has chosen. */
export class Joystick {
  private readonly keysDown: Set<string> = new Set();
  private pads: Control[][] = [];
  private touched: readonly Control[] = [];
  /** For each control that has just been touched, the frames for which it must stay down. */
  private readonly lingering: Map<Control, number> = new Map();
  private framesSinceEditor: number = Infinity;
  private nextPoll: number = 0;
  /** What the machine was last told, so that only changes become inputs. */
  private sentSticks: string = ";";
  private sentKeys: string = "";

  constructor(private readonly host: ScreenHost) {
    gamepadOwner ??= this;
  }

  claimGamepads(): void {
    gamepadOwner = this;
  }

  /** The ROM's editors and menus read no joystick, so there the arrows are the cursor keys. */
  get arrowsSteer(): boolean {
    return this.framesSinceEditor > EDITOR_BUSY_FRAMES;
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

  /** These controls of the touch joystick are now pressed. */
  touch(controls: readonly Control[]): void {
    for (const control of controls) {
      if (!this.touched.includes(control)) this.lingering.set(control, SHORTEST_TOUCH_FRAMES);
    }
    this.touched = controls;
    this.update();
  }

  get isFiring(): boolean {
    return [...this.keysDown].some((code) => KEY_INPUTS[code] === "fire");
  }

  /** To be called before every frame. */
  poll(): void {
    const { host, lingering } = this;
    if (arrowsAreJoystick(host)) {
      this.framesSinceEditor = host.spectrum.machine.typist.atEditor ? 0 : this.framesSinceEditor + 1;
    }
    const isChanging = lingering.size > 0 || this.keysDown.size > 0;
    for (const [control, frames] of lingering) {
      if (frames > 0) lingering.set(control, frames - 1);
      else lingering.delete(control);
    }
    const now = performance.now();
    if (now < this.nextPoll && !isChanging) return;
    this.pads = gamepadOwner === this ? readGamepads() : [];
    this.nextPoll = now + (this.pads.length > 0 ? POLL_MS : SEARCH_MS);
    this.update();
  }

  /** The machine has been replaced, reset or wound back. */
  restart(): void {
    const { machine } = this.host.spectrum;
    this.sentSticks = machine.capture().joysticks.join(";");
    this.sentKeys = machine.typist.fixedKeys.join();
    this.update();
  }

  dispose(): void {
    if (gamepadOwner === this) gamepadOwner = undefined;
  }

  private update(): void {
    const { host } = this;
    const { machine } = host.spectrum;
    const kind = joystickKind(host);
    const [firstPad = [], secondPad = []] = this.pads;
    const arrows = this.arrowsSteer ? [...this.keysDown].map((code) => KEY_INPUTS[code]!) : [];
    const players = [[...firstPad, ...arrows, ...this.touched, ...this.lingering.keys()], secondPad].map((controls) => [
      ...new Set(controls.map((control) => actionOf(host, control))),
    ]);

    // A second gamepad is the TS2068's second stick, or the other Sinclair port.
    const sticks = players.map((actions) => (kind === "kempston" ? actions.filter(isStickInput) : []));
    if (sticks.join(";") !== this.sentSticks) {
      // Some programs read the interface at a port that does not plug it in, so moving the stick does that too.
      if (!machine.addOns.includes("kempston") && machine.board.devices.choices.kempston === undefined) {
        machine.attach("kempston");
        machine.attach("kempston", "auto");
      }
      machine.setJoystick(sticks[0]!, 0);
      machine.setJoystick(sticks[1]!, 1);
      this.sentSticks = sticks.join(";");
    }
    const keys = players.flatMap((actions, player) =>
      actions.flatMap((action) => (isStickInput(action) ? this.keysFor(kind, player, action) : [action])),
    );
    if (keys.join() !== this.sentKeys) machine.setKeys(keys);
    this.sentKeys = keys.join();
  }

  private keysFor(kind: JoystickKind, player: number, input: JoystickInput): Key[] {
    return kind === "kempston" ? [] : [wiredKey(this.host, player === 0 ? kind : SECOND[kind], input)];
  }
}
