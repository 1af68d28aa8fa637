import type { JoystickInput } from "../../src/index.ts";
import type { ScreenHost } from "../host.ts";
import { showDialog } from "../ui/dialog.ts";
import { addStyles, button, el } from "../ui/index.ts";
import { joystickFields } from "./fields.ts";
import type { Joystick } from "./joystick.ts";
import { actionOf, BUTTONS, type Control } from "./joystick-map.ts";
import { watchPresses } from "./presses.ts";
import css from "./touch-joystick.css?inline";

/** As a share of the stick's radius. */
const DEAD_ZONE = 0.22;
/** The sine of 30°. The four straight ways get 60° each, as they are wanted more often than the diagonals. */
const LEAST_SHARE = 0.5;

/** The ways that a thumb leans, from its place on a stick of radius 1. */
function directionsAt(x: number, y: number): JoystickInput[] {
  const distance = Math.hypot(x, y);
  const lean = { up: -y, down: y, left: -x, right: x };
  const ways = Object.keys(lean) as (keyof typeof lean)[];
  return distance < DEAD_ZONE ? [] : ways.filter((way) => lean[way] / distance > LEAST_SHARE);
}

/** Draws a stick for one thumb and buttons for the other, in a container that is in its document or shadow tree. */
export function mountTouchJoystick(container: HTMLElement, host: ScreenHost, joystick: Joystick): void {
  addStyles(container, css);
  const pointers = new Map<string, Control[]>();
  const stick = el("div", { class: "zx-stick", role: "img", "aria-label": "Joystick" }, el("i"));
  const buttons = el("div", { class: "zx-buttons" });

  function press(pointer: string, controls?: Control[]): void {
    if (controls) pointers.set(pointer, controls);
    else pointers.delete(pointer);
    const pressed = [...pointers.values()].flat();
    joystick.touch(pressed);
    stick.dataset.lean = pressed.join(" ");
    for (const each of buttons.querySelectorAll("button")) {
      each.classList.toggle("down", pressed.includes(each.value as Control));
    }
  }

  const padButton = (control: Control): HTMLElement =>
    el("button", { type: "button", value: control }, actionOf(host, control).toUpperCase());

  function drawButtons(): void {
    const actions = BUTTONS.map((name) => actionOf(host, name)).join();
    if (actions === buttons.dataset.actions) return;
    buttons.dataset.actions = actions;
    const others = BUTTONS.filter((name) => actionOf(host, name) !== "fire");
    buttons.replaceChildren(el("div", {}, ...others.map(padButton)), padButton("fire"));
  }

  function lean({ clientX, clientY, pointerId, type }: PointerEvent): void {
    if (type === "pointerdown") stick.setPointerCapture(pointerId);
    else if (!pointers.has(`stick ${pointerId}`)) return;
    const { left, top, width } = stick.getBoundingClientRect();
    press(`stick ${pointerId}`, directionsAt(((clientX - left) * 2) / width - 1, ((clientY - top) * 2) / width - 1));
  }

  for (const type of ["pointerdown", "pointermove"] as const) stick.addEventListener(type, lean);
  stick.addEventListener("lostpointercapture", ({ pointerId }) => press(`stick ${pointerId}`));
  watchPresses(buttons, host, { down: (id, { value }) => press(id, [value as Control]), up: press });
  drawButtons();
  const setUp = button({
    label: "Choose what the joystick and its buttons do",
    icon: "settings",
    iconOnly: true,
    kind: "quiet",
    onclick: () => showDialog(container.parentElement!, "Joystick", ...joystickFields(host)),
  });
  // A change of settings redraws the picture.
  host.on("draw", drawButtons);
  container.append(stick, setUp, buttons);
}
