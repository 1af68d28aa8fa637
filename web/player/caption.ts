import { button, el } from "../ui/index.ts";

export interface Action {
  readonly label: string;
  run(): void;
}

export interface Remark {
  readonly title: string;
  readonly text: string;
  /** An aside, in smaller type. */
  readonly note?: string;
  readonly tone?: "warning";
  readonly actions?: readonly Action[];
}

/** The line under the screen that says what is going on, and what to do next. */
export class Caption {
  readonly element: HTMLElement = el("div", { class: "caption", role: "status" });
  #remark: Remark | undefined;

  /** From 0 to 1, drawn as a line along its lower edge. */
  set progress(fraction: number) {
    this.element.style.setProperty("--progress", fraction.toFixed(3));
  }

  show(remark: Remark): void {
    const same = JSON.stringify(remark) === JSON.stringify(this.#remark);
    this.#remark = remark;
    if (same) return;
    const { title, text, note, tone, actions = [] } = remark;
    const buttons = actions.map(({ label }, index) =>
      button({ label, kind: "primary", small: true, onclick: () => this.#remark?.actions?.[index]?.run() }),
    );
    this.element.classList.toggle("warning", tone === "warning");
    this.element.replaceChildren(
      el("p", {}, el("b", {}, title), " ", text, note && el("small", {}, note)),
      el("div", { class: "row" }, ...buttons),
    );
  }
}
