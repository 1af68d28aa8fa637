import type { RecordingFault } from "../../src/index.ts";
import { el } from "../ui/index.ts";

const SVG = "http://www.w3.org/2000/svg";
const PEAK = 128;
const NARROWEST_MARK = 4;

function shape(tag: string, attributes: Record<string, string | number>): SVGElement {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

function clock(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${(seconds % 60).toFixed(3).padStart(6, "0")}`;
}

/** The sound of a recording around a fault, with the fault itself shaded. */
export function waveformOf({ waveform, time, duration, message }: RecordingFault): HTMLElement | undefined {
  if (!waveform) return undefined;
  const columns = waveform.max.length;
  const perSecond = columns / waveform.duration;
  const tops = Array.from(waveform.max, (level, x) => `${x},${-level}`);
  const bottoms = Array.from(waveform.min, (level, x) => `${x},${-level}`).reverse();
  const plot = shape("svg", {
    viewBox: `0 ${-PEAK} ${columns} ${2 * PEAK}`,
    preserveAspectRatio: "none",
    role: "img",
    "aria-label": `Waveform: ${message}`,
  });
  const width = Math.max(duration * perSecond, NARROWEST_MARK);
  plot.append(
    shape("rect", { x: (time - waveform.start) * perSecond, y: -PEAK, width, height: 2 * PEAK }),
    shape("polygon", { points: [...tops, ...bottoms].join(" ") }),
  );
  const times = [waveform.start, waveform.start + waveform.duration].map((at) => el("span", {}, clock(at)));
  return el("figure", { class: "waveform" }, plot, el("figcaption", {}, ...times));
}
