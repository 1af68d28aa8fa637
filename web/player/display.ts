import type { Machine } from "../../src/index.ts";
import type { Settings } from "../storage/settings.ts";
import { el } from "../ui/index.ts";
import { coverBorder, enlarge, HEIGHT, hasStripes, paint, WIDTH } from "./picture.ts";
import { ScreenText } from "./screen-text.ts";

/** A whole multiple is taken whenever it gives up no more than this much of the room. */
const NEARLY_WHOLE = 0.94;
/** From this many device pixels to each of ours, one more or less cannot be seen. */
const FINE_SCALE = 4;

/** The television: a crisp canvas of any size, under a layer of text that can be selected. */
export class Display {
  readonly text: ScreenText = new ScreenText();
  readonly #canvas: HTMLCanvasElement = el("canvas", { width: WIDTH, height: HEIGHT, "aria-hidden": true });
  readonly screen: HTMLElement = el(
    "div",
    {
      class: "screen",
      tabindex: 0,
      role: "application",
      "aria-label": "Spectrum screen. What you type goes to the Spectrum; Tab leaves it.",
      "aria-describedby": this.text.layer.id,
    },
    this.#canvas,
    this.text.layer,
  );
  readonly element: HTMLElement = el("div", { class: "well" }, this.screen, this.text.announcements);
  /** The picture on show, unscaled. */
  readonly frame: HTMLCanvasElement = el("canvas", { width: WIDTH, height: HEIGHT });
  readonly #settings: Settings;
  readonly #reducedMotion: MediaQueryList = matchMedia("(prefers-reduced-motion: reduce)");
  readonly #resizing: ResizeObserver = new ResizeObserver(() => this.#fit());
  /** Asking the query at each frame would cost more than running the frame. */
  #wantsStillness: boolean = this.#reducedMotion.matches;
  #covered: boolean = false;

  constructor(settings: Settings) {
    this.#settings = settings;
    this.#resizing.observe(this.element);
    this.#reducedMotion.onchange = ({ matches }): void => {
      this.#wantsStillness = matches;
    };
    settings.on("change", () => this.#fit());
  }

  get calm(): boolean {
    return this.#settings.get("calm", this.#wantsStillness);
  }

  /**
   * Paints the last frame, if it differs from the one on show; with `midFrame`, the screen as it stands instead.
   * Says whether the picture had changed.
   */
  draw(machine: Machine, always: boolean, midFrame: boolean): boolean {
    const { calm } = this;
    const picture = machine.screen.picture({ flash: !calm, now: midFrame });
    const covered = calm && (machine.deck.listening || hasStripes(picture));
    if (!picture.changed && !always && covered === this.#covered) return false;
    this.#covered = covered;
    const resized = picture.width !== this.frame.width;
    const context = paint(this.frame, picture);
    if (covered) coverBorder(context);
    if (resized) this.#fit();
    else enlarge(this.frame, this.#canvas);
    this.text.changed(machine.screen);
    return picture.changed;
  }

  dispose(): void {
    this.#resizing.disconnect();
    this.#reducedMotion.onchange = null;
  }

  #fit(): void {
    const room = Math.min(this.element.clientWidth / WIDTH, this.element.clientHeight / HEIGHT) * devicePixelRatio;
    if (room === 0) return;
    const whole = Math.floor(room);
    const snap = whole >= 1 && (this.#settings.get("wholePixels", false) || whole / room >= NEARLY_WHOLE);
    const scale = snap ? whole : room;
    this.screen.style.width = `${(WIDTH * scale) / devicePixelRatio}px`;
    this.screen.classList.toggle("crt", this.#settings.get("crt", false));
    // At an odd scale, repeating pixels would make some twice as fat as others, and smoothing would blur them.
    // So they are repeated up to the next whole multiple, and only the small step back down is smoothed.
    const repeat = snap || scale >= FINE_SCALE ? 1 : Math.ceil(scale);
    this.#canvas.width = Math.ceil((WIDTH * repeat) / this.frame.width) * this.frame.width;
    this.#canvas.height = HEIGHT * repeat;
    this.#canvas.style.imageRendering = repeat === 1 ? "pixelated" : "auto";
    enlarge(this.frame, this.#canvas);
  }
}
