import { download } from "../files/download.ts";
import type { Launcher } from "../session/launcher.ts";
import type { Session } from "../session/session.ts";
import { menu } from "../ui/fields.ts";
import { button, el, type IconName, icon } from "../ui/index.ts";
import { pngOf } from "./picture.ts";
import type { Player } from "./player.ts";

export const DEFAULT_VOLUME = 0.6;

const SPEEDS = [
  ["0.5", "½×"],
  ["1", "1×"],
  ["2", "2×"],
  ["4", "4×"],
  ["Infinity", "Flat out"],
] as const;

function tool(label: string, name: IconName, onclick: () => void): HTMLButtonElement {
  return button({ label, icon: name, iconOnly: true, kind: "quiet", onclick });
}

function relabel(control: HTMLElement, label: string, name: IconName): void {
  if (control.title === label) return;
  control.title = label;
  control.ariaLabel = label;
  control.replaceChildren(icon(name));
}

/** A button that shows and hides a strip under the screen. The strip is filled when it is first shown. */
export class Drawer {
  readonly button: HTMLButtonElement;
  readonly element: HTMLElement;
  /** Called when its button has shown or hidden it. */
  onToggle: (() => void) | undefined;
  #fill: ((container: HTMLElement) => void) | undefined;

  constructor(label: string, name: IconName, className: string, fill: (container: HTMLElement) => void) {
    this.#fill = fill;
    this.element = el("div", { class: className, hidden: true });
    const onclick = (): void => {
      this.show(!this.shown);
      this.onToggle?.();
    };
    this.button = button({ label, icon: name, kind: "quiet", onclick });
    this.button.classList.add("labelled");
    this.button.ariaPressed = "false";
  }

  get shown(): boolean {
    return !this.element.hidden;
  }

  show(shown: boolean): void {
    this.element.hidden = !shown;
    this.button.ariaPressed = String(shown);
    if (!shown) return;
    this.#fill?.(this.element);
    this.#fill = undefined;
  }
}

export function createToolbar(
  session: Session,
  launcher: Launcher,
  machineCase: HTMLElement,
  drawers: readonly Drawer[],
): HTMLElement {
  const { player } = session;
  const pause = tool("Pause", "pause", () => {
    player.paused = !player.paused;
  });
  player.on("pace", () => (player.paused ? relabel(pause, "Resume", "play") : relabel(pause, "Pause", "pause")));
  const speed = menu(SPEEDS, "1", (value) => {
    player.speed = Number(value);
  });
  speed.ariaLabel = "Speed";
  speed.title = "Speed";
  const screenshot = async (): Promise<void> =>
    download(`${session.showing.title}.png`, await pngOf(player.display.frame));
  const fullScreen = (): Promise<void> =>
    machineCase.matches(":fullscreen") ? document.exitFullscreen() : machineCase.requestFullscreen();
  return el(
    "div",
    { class: "toolbar", role: "group", "aria-label": "Machine controls" },
    pause,
    tool("Reset", "reset", () => player.attempt(() => launcher.reset())),
    speed,
    ...drawers.map((drawer) => drawer.button),
    el("span", { class: "gap" }),
    ...volumeControls(player),
    tool("Screenshot", "camera", () => player.attempt(screenshot)),
    document.fullscreenEnabled && tool("Full screen", "full-screen", () => player.attempt(fullScreen)),
  );
}

function volumeControls(player: Player): HTMLElement[] {
  const mute = tool("Mute", "sound", () => player.setSetting("muted", !player.setting("muted", false)));
  const oninput = (): void => {
    player.setSetting("volume", slider.valueAsNumber);
    player.setSetting("muted", false);
  };
  const slider = el("input", { type: "range", min: 0, max: 1, step: 0.05, "aria-label": "Volume", oninput });
  const update = (): void => {
    slider.valueAsNumber = player.setting("volume", DEFAULT_VOLUME);
    if (player.setting("muted", false)) relabel(mute, "Unmute", "muted");
    else relabel(mute, "Mute", "sound");
  };
  player.settings.on("change", update);
  update();
  return [mute, slider];
}
