import type { History } from "../../src/index.ts";
import type { Host } from "../host.ts";
import { HEIGHT, paint, WIDTH } from "../player/picture.ts";
import { minutes } from "../ui/format.ts";
import { button, el } from "../ui/index.ts";
import { historyOf } from "./history-binding.ts";
import { framesPerSecond, keepFresh, setText } from "./view.ts";
import "./timeline.css";

const JUMP_SECONDS = 5;
/** The film is drawn again when the past has grown by so many frames. */
const STALE_FRAMES = 50;
const KEY_COLOUR = "#f9c00c";
const ARROWS: Readonly<Record<string, number>> = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };

/** A strip of pictures from the past, with a mark wherever a key was pressed. */
function drawFilm(film: HTMLCanvasElement, history: History): void {
  const { firstFrame, lastFrame } = history;
  const scale = devicePixelRatio;
  const width = Math.round(film.clientWidth * scale);
  const height = Math.round(film.clientHeight * scale);
  if (width === 0) return;
  Object.assign(film, { width, height });
  const context = film.getContext("2d")!;
  context.imageSmoothingQuality = "high";
  const still = el("canvas");
  const count = Math.max(1, Math.round((width / height) * (HEIGHT / WIDTH)));
  for (let index = 0; index < count; index++) {
    paint(still, history.preview(firstFrame + ((index + 0.5) / count) * (lastFrame - firstFrame)));
    context.drawImage(still, (index * width) / count, 0, width / count - scale, height);
  }
  context.fillStyle = KEY_COLOUR;
  context.lineWidth = scale;
  for (const frame of history.keyPresses()) {
    const x = (width * (frame - firstFrame)) / (lastFrame - firstFrame || 1);
    context.strokeRect(x - 1.5 * scale, height * 0.72, 3 * scale, height);
    context.fillRect(x - 1.5 * scale, height * 0.72, 3 * scale, height);
  }
}

/** The strip under the screen that turns time back. */
export function mountTimeline(container: HTMLElement, host: Host): void {
  const history = (): History => historyOf(host);
  const now = (): number => host.spectrum.machine.board.frame;
  const second = (): number => framesPerSecond(host.spectrum.machine);
  const ago = (frame: number): string => {
    const seconds = (history().lastFrame - frame) / second();
    return seconds <= 0 ? "Now" : seconds < 10 ? `${seconds.toFixed(1)} s ago` : `${minutes(seconds)} ago`;
  };
  const seek = (frame: number): void => {
    host.paused = true;
    history().seek(frame);
    host.redraw();
  };
  /** A key of this very frame is left out, so that each press of the button goes back by one more. */
  const lastKey = (): number | undefined =>
    history()
      .keyPresses()
      .findLast((frame) => frame < now());

  const film = el("canvas", { class: "film" });
  const peekPicture = el("canvas", { width: WIDTH, height: HEIGHT });
  const peekTime = el("span");
  const peek = el("div", { class: "peek", hidden: true, "aria-hidden": true }, peekPicture, peekTime);
  const slider = el("input", {
    type: "range",
    "aria-label": "Time",
    // Running on would move the scale under the finger.
    onpointerdown: () => {
      host.paused = true;
      peek.hidden = true;
    },
    oninput: () => seek(slider.valueAsNumber),
    onkeydown: (event: KeyboardEvent) => {
      const direction = ARROWS[event.key];
      if (!direction) return;
      event.preventDefault();
      seek(now() + direction * (event.shiftKey ? 1 : Math.round(second())));
    },
    onpointermove: ({ offsetX, buttons, pointerType }: PointerEvent) => {
      peek.hidden = buttons !== 0 || pointerType === "touch";
      if (peek.hidden) return;
      const { firstFrame, lastFrame } = history();
      const frame = firstFrame + (offsetX / slider.clientWidth) * (lastFrame - firstFrame);
      paint(peekPicture, history().preview(frame));
      setText(peekTime, ago(frame));
      peek.style.setProperty("--x", `${offsetX}px`);
    },
    onpointerleave: () => {
      peek.hidden = true;
    },
  });
  const reel = el("div", { class: "reel" }, film, slider, peek);
  const time = el("span", { class: "when" });
  const undo = button({
    label: "Before the last key",
    icon: "step-back",
    small: true,
    onclick: () => seek(lastKey() ?? now()),
  });
  const back = button({
    label: `Back ${JUMP_SECONDS} s`,
    small: true,
    onclick: () => seek(now() - JUMP_SECONDS * second()),
  });
  const play = button({
    label: "Play from here",
    icon: "play",
    kind: "primary",
    small: true,
    onclick: () => {
      host.paused = false;
      host.screen.focus({ preventScroll: true });
      update();
    },
  });
  const element = el("div", { class: "rewind" }, reel, el("div", { class: "row" }, undo, back, time, play));

  let drawn: { history: History; lastFrame: number; width: number } | undefined;
  function update(): void {
    const { firstFrame, lastFrame } = history();
    Object.assign(slider, { min: firstFrame, max: lastFrame, value: now(), ariaValueText: ago(now()) });
    reel.style.setProperty(
      "--at",
      String(lastFrame > firstFrame ? (now() - firstFrame) / (lastFrame - firstFrame) : 1),
    );
    setText(time, ago(now()));
    undo.disabled = lastKey() === undefined;
    play.disabled = !host.paused;
    const slack = host.paused ? 1 : STALE_FRAMES;
    const width = film.clientWidth;
    if (drawn?.history === history() && drawn.width === width && Math.abs(lastFrame - drawn.lastFrame) < slack) return;
    drawn = { history: history(), lastFrame, width };
    drawFilm(film, history());
  }
  container.append(element);
  keepFresh(host, { element, update });
}
