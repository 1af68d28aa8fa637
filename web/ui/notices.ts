import type { NoticeOptions } from "../host.ts";
import { button, el } from "./dom.ts";
import { icon } from "./icons.ts";

const SHOWN_MS = 5000;
const SHOWN_WITH_ACTION_MS = 15_000;
const MOST_SHOWN = 3;
/** Work that ends sooner than this shows no progress bar, which would only flicker. */
const TASK_DELAY_MS = 250;

export interface Task {
  readonly signal: AbortSignal;
  progress(fraction: number): void;
  end(): void;
}

/** Passing messages. Errors stay until they are dismissed or put right. */
export class Notices {
  readonly element: HTMLElement = el("div", { class: "notices", "aria-live": "polite" });

  show(text: string, { kind = "info", action, lasting }: NoticeOptions = {}): void {
    const shown = [...this.element.querySelectorAll(".notice:not(.task)")];
    for (const [index, old] of shown.entries()) {
      if (index <= shown.length - MOST_SHOWN || old.querySelector("p")?.textContent === text) old.remove();
    }
    const dismiss = (): void => notice.remove();
    const act = (): void => {
      dismiss();
      action?.run();
    };
    const notice = el(
      "div",
      { class: `notice ${kind}`, "data-lasting": lasting, role: kind === "error" ? "alert" : "status" },
      kind === "error" && icon("warning"),
      el("p", {}, text),
      action && button({ label: action.label, small: true, onclick: act }),
      button({ label: "Dismiss", icon: "close", iconOnly: true, kind: "quiet", small: true, onclick: dismiss }),
    );
    this.element.append(notice);
    if (kind === "error") return;
    const expire = (): void => {
      if (notice.matches(":hover, :focus-within")) setTimeout(expire, SHOWN_MS);
      else dismiss();
    };
    setTimeout(expire, action ? SHOWN_WITH_ACTION_MS : SHOWN_MS);
  }

  /** Removes the errors of earlier attempts. */
  clearErrors(): void {
    for (const notice of this.element.querySelectorAll(".error:not([data-lasting])")) notice.remove();
  }

  /** Shows the progress of long work, with a way to cancel it. */
  task(text: string): Task {
    const controller = new AbortController();
    const bar = el("progress", { "aria-label": text });
    const cancel = button({ label: "Cancel", small: true, onclick: () => controller.abort() });
    const notice = el("div", { class: "notice task" }, el("p", {}, text, bar), cancel);
    const timer = setTimeout(() => this.element.append(notice), TASK_DELAY_MS);
    return {
      signal: controller.signal,
      progress: (fraction: number): void => {
        bar.value = fraction;
      },
      end: (): void => {
        clearTimeout(timer);
        notice.remove();
      },
    };
  }
}
