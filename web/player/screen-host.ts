import type { Spectrum } from "../../src/index.ts";
import type { NoticeOptions } from "../ui/notices.ts";

/**
 * - `machine`: `spectrum` is a new one, or has been reset.
 * - `before-frame`, `frame`: around every emulated frame, so thousands a second when running flat out.
 * - `draw`: the canvas has been brought up to date; at most about 60 times a second.
 * - `pace`: pause, speed or the page's visibility has changed.
 */
export type HostEvent = "machine" | "before-frame" | "frame" | "draw" | "pace";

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
