import type { Host } from "../host.ts";
import { button, el } from "../ui/index.ts";
import { basicView } from "./basic-view.ts";
import { codeView } from "./code-view.ts";
import { inspectorOf } from "./inspector.ts";
import { recordView } from "./record-view.ts";
import { keepFresh, setText, type View } from "./view.ts";
import "./debug.css";

/** Makes the editor's listing live: it marks the running statement, and takes breakpoints. */
export function attachDebugger(host: Host): void {
  inspectorOf(host);
}

/** Fills the Inspect tab. */
export function mountDebugger(container: HTMLElement, host: Host): void {
  const inspector = inspectorOf(host);
  const views = { BASIC: basicView(inspector), "Machine code": codeView(inspector), Record: recordView(host) };
  let shown: View = views.BASIC;
  const choices = Object.entries(views).map(([label, view]) => ({
    view,
    control: button({ label, kind: "quiet", small: true, onclick: () => show(view) }),
  }));
  const pause = button({ label: "Break", icon: "pause", small: true, onclick: () => setPaused(true) });
  const resume = button({
    label: "Continue",
    icon: "play",
    kind: "primary",
    small: true,
    onclick: () => setPaused(false),
  });
  const status = el("span", { class: "status", role: "status" });

  function setPaused(paused: boolean): void {
    host.paused = paused;
    update();
    (paused ? resume : host.screen).focus({ preventScroll: true });
  }
  function update(): void {
    pause.hidden = host.paused;
    resume.hidden = !host.paused;
    setText(status, inspector.status);
    status.classList.toggle("stopped", host.paused);
    shown.update();
  }
  function show(view: View): void {
    shown = view;
    for (const choice of choices) {
      choice.control.ariaPressed = String(choice.view === view);
      choice.view.element.hidden = choice.view !== view;
    }
    update();
  }

  const switcher = el("div", { class: "switcher", role: "group", "aria-label": "What to inspect" });
  switcher.append(...choices.map(({ control }) => control));
  const head = el("div", { class: "row inspect-head" }, switcher, status, pause, resume);
  const element = el("div", { class: "inspect" }, head, ...choices.map(({ view }) => view.element));
  container.append(element);
  inspector.onBreak = ({ kind }): void => {
    show(kind === "line" ? views.BASIC : views["Machine code"]);
    // The form that adds a breakpoint is far below the reason for stopping and the code.
    if (kind !== "line") head.scrollIntoView({ block: "nearest" });
  };
  show(shown);
  keepFresh(host, { element, update });
}
