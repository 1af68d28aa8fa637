import type { Spectrum } from "../src/index.ts";

/**
 * - `machine`: `spectrum` is a new one, or has been reset.
 * - `before-frame`, `frame`: around every emulated frame, so thousands a second when running flat out.
 * - `draw`: the canvas has been brought up to date; at most about 60 times a second.
 * - `pace`: pause, speed or the page's visibility has changed.
 */
export type HostEvent = "machine" | "before-frame" | "frame" | "draw" | "pace";

export interface NoticeOptions {
  kind?: "info" | "error";
  action?: { label: string; run(): void };
  /** An error that goes only when it is dismissed, and not when something else has worked. */
  lasting?: boolean;
}

/** What the keyboard and the sound may ask of a running machine, on our own page or embedded in another. */
export interface ScreenHost {
  /** Replaced whenever something is opened, so never keep it. */
  readonly spectrum: Spectrum;
  /** Has the focus while keys go to the machine. */
  readonly screen: HTMLElement;
  paused: boolean;
  /** A multiple of real speed; Infinity when flat out. */
  readonly speed: number;
  /** Returns a function that removes the listener. */
  on(event: HostEvent, listener: () => void): () => void;
  notify(text: string, options?: NoticeOptions): void;
  /** A small preference, shared by all tabs. */
  setting<T>(key: string, fallback: T): T;
  setSetting(key: string, value: unknown): void;
}

/** What the editor and the debugger may ask of our own page. */
export interface Host extends ScreenHost {
  /** Shows a change made to the machine while it is paused. */
  redraw(): void;
  /** Opens a file as if it had been dropped on the page. Failures are shown, not thrown. */
  open(bytes: Uint8Array, name: string): Promise<void>;
  download(name: string, data: Uint8Array | string): void;
  /** Shows a link that carries the tape. */
  share(tape: Uint8Array, name: string): Promise<void>;
  /** Text that is kept with this tab's work, such as a draft. */
  recall(key: string): Promise<string | undefined>;
  remember(key: string, text: string): void;
  showPanel(name: "editor" | "debug"): Promise<void>;
}
