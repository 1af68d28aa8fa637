import type { PageInput } from "../input/index.ts";
import type { Player } from "./player.ts";
import { Drawer } from "./toolbar.ts";

const SETTING = "onScreenControls";

/** The on-screen keyboard and the touch joystick. One at most is on show, and it is there again after a reload. */
export class OnScreenControls {
  readonly #player: Player;
  readonly #byName: Readonly<Record<string, Drawer>>;

  constructor(player: Player, input: PageInput) {
    const keyboard = new Drawer("Keyboard", "keyboard", "keys", input.keyboard);
    const joystick = new Drawer("Joystick", "joystick", "keys pad", (container) =>
      player.attempt(() => input.touchJoystick(container)),
    );
    joystick.button.classList.add("touch-only");
    this.#player = player;
    this.#byName = { keyboard, joystick };
    for (const [name, drawer] of Object.entries(this.#byName)) {
      drawer.onToggle = (): void => this.#choose(drawer.shown ? name : "");
    }
    // A drawer can be filled only once it is in the document.
    queueMicrotask(() => this.#byName[player.setting(SETTING, "")]?.show(true));
  }

  get drawers(): Drawer[] {
    return Object.values(this.#byName);
  }

  /** Shows the keyboard, unless the joystick is on show. */
  showOne(): void {
    if (!this.drawers.some((drawer) => drawer.shown)) this.#choose("keyboard");
  }

  #choose(chosen: string): void {
    for (const [name, drawer] of Object.entries(this.#byName)) drawer.show(name === chosen);
    this.#player.setSetting(SETTING, chosen);
  }
}
