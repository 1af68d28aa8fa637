import type { Host } from "../host.ts";
import { historyOf } from "./keeper.ts";

/** Starts keeping the past of whatever is on the screen. The strip that shows it is loaded only when asked for. */
export function attachHistory(host: Host): { timeline(container: HTMLElement): Promise<void> } {
  historyOf(host);
  return { timeline: async (container) => (await import("./timeline.ts")).mountTimeline(container, host) };
}
