import { attachInput } from "../input/index.ts";
import type { Launcher } from "../session/launcher.ts";
import type { Session } from "../session/session.ts";
import { el } from "../ui/index.ts";
import { followAddOns } from "./add-ons.ts";
import { Caption, type Remark } from "./caption.ts";
import { OnScreenControls } from "./on-screen-controls.ts";
import { attachSound } from "./sound.ts";
import { StatusLine } from "./status-line.ts";
import { createToolbar, type Drawer } from "./toolbar.ts";

/** The black case: screen, caption, controls and keyboard. It is the same on our page and embedded in another. */
export class PlayerView {
  readonly element: HTMLElement = el("div", { class: "case" });
  readonly input: ReturnType<typeof attachInput>;
  readonly #session: Session;
  readonly #controls: OnScreenControls;
  readonly #detachSound: () => void;

  constructor(session: Session, launcher: Launcher, hint: (note: string) => Remark, extras: readonly Drawer[] = []) {
    const { player } = session;
    const caption = new Caption();
    new StatusLine(session, launcher, caption, hint);
    this.#session = session;
    this.input = attachInput(player);
    this.#detachSound = attachSound(player);
    followAddOns(player);
    this.#controls = new OnScreenControls(player, this.input);
    const drawers = [...extras, ...this.#controls.drawers];
    this.element.append(
      player.display.element,
      caption.element,
      createToolbar(session, launcher, this.element, [...this.#controls.drawers, ...extras]),
      ...drawers.map((drawer) => drawer.element),
    );
    player.screen.addEventListener("click", (event) => {
      if ((event as PointerEvent).pointerType === "touch") this.present();
    });
    // Nothing outside the case can be seen while it fills the screen.
    this.element.addEventListener("fullscreenchange", () => {
      if (this.element.matches(":fullscreen")) this.element.append(player.notices.element);
      else this.element.after(player.notices.element);
    });
  }

  /** Makes ready to play what has just been started: the screen in view, and keys to hand. */
  present(): void {
    const byTouch = matchMedia("(pointer: coarse)").matches;
    if (byTouch) this.#controls.showOne();
    this.element.scrollIntoView({ block: byTouch ? "start" : "nearest" });
    this.#session.player.focus();
  }

  dispose(): void {
    this.input.dispose();
    this.#detachSound();
    this.#session.player.dispose();
  }
}
