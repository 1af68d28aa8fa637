/** Strokes on a grid of 24. */
const PATHS = {
  play: "M8 5v14l11-7z",
  pause: "M8.5 5v14M15.5 5v14",
  stop: "M6.5 6.5h11v11h-11z",
  "to-start": "M6 5v14M19 5.5v13L9.5 12z",
  record: "M12 6a6 6 0 1 0 0 12 6 6 0 0 0 0-12z",
  reset: "M12 3v8M7 6.2a8 8 0 1 0 10 0",
  history: "M3.5 4v5h5M4 9a8.5 8.5 0 1 1-.3 5M12 8v4.5l3 2",
  keyboard:
    "M4 6h16a1.5 1.5 0 0 1 1.5 1.5v9A1.5 1.5 0 0 1 20 18H4a1.5 1.5 0 0 1-1.5-1.5v-9A1.5 1.5 0 0 1 4 6zM6.5 10h.1M10.2 10h.1M13.8 10h.1M17.4 10h.1M8 14.3h8",
  joystick: "M12 3a3 3 0 1 0 0 6 3 3 0 0 0 0-6zM12 9v7M4 16h16v4H4zM7 13.5V16",
  sound: "M4 9.5v5h3.5L12 19V5L7.5 9.5zM15.5 9a4.5 4.5 0 0 1 0 6M18 6a8.5 8.5 0 0 1 0 12",
  muted: "M4 9.5v5h3.5L12 19V5L7.5 9.5zM16 9.5l5 5M21 9.5l-5 5",
  camera: "M3.5 8h4L9 5.5h6L16.5 8h4v11h-17zM12 10a3.2 3.2 0 1 0 0 6.4 3.2 3.2 0 0 0 0-6.4z",
  "full-screen": "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  settings:
    "M4 7h9M18 7h2M4 17h2M11 17h9M15.5 4.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5zM8.5 14.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z",
  open: "M3.5 19V5.5h6l2 2.5h9v11z",
  download: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
  upload: "M12 16V5M7.5 9L12 4.5 16.5 9M5 20h14",
  link: "M10 14a4 4 0 0 0 5.7 0l3.5-3.5a4 4 0 0 0-5.7-5.7L12 6.3M14 10a4 4 0 0 0-5.7 0l-3.5 3.5a4 4 0 0 0 5.7 5.7l1.5-1.5",
  copy: "M9 9h11v11H9zM15 5.5V4H4v11h1.5",
  trash: "M4.5 7h15M9.5 7V4h5v3M6.5 7l1 13h9l1-13",
  edit: "M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5",
  up: "M12 19V5M6.5 10.5L12 5l5.5 5.5",
  down: "M12 5v14M6.5 13.5L12 19l5.5-5.5",
  undo: "M8.5 4.5L4 9l4.5 4.5M4 9h10.5a5 5 0 0 1 0 10H10",
  redo: "M15.5 4.5L20 9l-4.5 4.5M20 9H9.5a5 5 0 0 0 0 10H14",
  plus: "M12 5v14M5 12h14",
  close: "M6 6l12 12M18 6L6 18",
  warning: "M12 4L2.5 20h19zM12 10v4.5M12 17.2v.1",
  info: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 11v5.5M12 7.7v.1",
  search: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM15.5 15.5L20 20",
  tape: "M2.5 5.5h19v13h-19zM8 9.5a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3zM16 9.5a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3zM6.5 18.5l1.2-3h8.6l1.2 3",
  disk: "M4.5 4h12.5L19.5 6.5V20h-15zM8 4v5h7.5V4M8 20v-6.5h8V20",
  "step-into": "M12 4v10M8 10.5l4 4 4-4M12 19.5v.1",
  "step-out": "M12 15V5M8 8.5l4-4 4 4M12 19.5v.1",
  "step-over": "M4 13a8.3 8.3 0 0 1 15.5-1M20 6.5V12h-5.5M12 17.5v.1",
  "step-back": "M20 13a8.3 8.3 0 0 0-15.5-1M4 6.5V12h5.5M12 17.5v.1",
} as const;

export type IconName = keyof typeof PATHS;

const SVG = "http://www.w3.org/2000/svg";

export function icon(name: IconName): SVGSVGElement {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("class", `icon icon-${name}`);
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", PATHS[name]);
  return svg;
}
