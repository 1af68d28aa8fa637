import { button, el } from "./dom.ts";
import { icon } from "./icons.ts";

const SHOWN_MS = 5000;
const SHOWN_WITH_ACTION_MS = 15_000;
const MOST_SHOWN = 3;
const MOST_LASTING = 5;
/** Work that ends sooner than this shows no progress bar, which would only flicker. */
const TASK_DELAY_MS = 250;

export interface NoticeOptions {
  kind?: "info" | "error";
  action?: { label: string; run(): void };
  /** An error that goes only when it is dismissed, and not when something else has worked. */
  lasting?: boolean;
  /** Aborted when what it says is no longer so. */
  until?: AbortSignal;
}

export interface Task {
  readonly signal: AbortSignal;
  progress(fraction: number): void;
  /** It has gone on for long enough to be seen. */
  isShown(): boolean;
  end(): void;
}

/** Passing messages. Errors stay until they are dismissed or put right. */
export class Notices {
  readonly element: HTMLElement = el("div", { class: "notices", "aria-live": "polite" });

  show(text: string, { kind = "info", action, lasting, until }: NoticeOptions = {}): void {
    if (until?.aborted) return;
    const shown = (): Element[] => [...this.element.querySelectorAll(".notice:not(.task)")];
    for (const old of shown()) if (old.querySelector("p")?.textContent === text) old.remove();
    // What is said of work that may be lost does not make room for passing remarks.
    const alike = shown().filter((old) => old.hasAttribute("data-lasting") === Boolean(lasting));
    if (alike.length >= (lasting ? MOST_LASTING : MOST_SHOWN)) alike[0]!.remove();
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
    until?.addEventListener("abort", dismiss);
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

  /** Shows the progress of long work, with a way to cancel it. Aborting `outer` cancels it too. */
  task(text: string, outer?: AbortSignal): Task {
    const controller = new AbortController();
    if (outer?.aborted) controller.abort();
    outer?.addEventListener("abort", () => controller.abort());
    const bar = el("progress", { "aria-label": text });
    const cancel = button({ label: "Cancel", small: true, onclick: () => controller.abort() });
    const notice = el("div", { class: "notice task" }, el("p", {}, text, bar), cancel);
    const timer = setTimeout(() => this.element.append(notice), TASK_DELAY_MS);
    return {
      signal: controller.signal,
      progress: (fraction: number): void => {
        bar.value = fraction;
      },
      isShown: (): boolean => notice.isConnected,
      end: (): void => {
        clearTimeout(timer);
        notice.remove();
      },
    };
  }
}
