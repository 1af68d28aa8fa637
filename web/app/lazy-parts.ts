import type { PanelName } from "../host.ts";
import { mountSavesPanel } from "../panels/saves-panel.ts";
import type { Tab } from "../panels/tabs.ts";
import { mountTapePanel } from "../panels/tape-panel.ts";
import type { Page } from "./page.ts";

export interface Panel extends Omit<Tab, "fill"> {
  /** Called when the panel is first shown, so whatever it imports is fetched only then. */
  mount(container: HTMLElement, page: Page): unknown;
}

/** The tabs beside the screen, in their order. */
export const PANELS: Readonly<Record<PanelName, Panel>> = {
  tape: { label: "Tape", mount: mountTapePanel },
  "tape-editor": {
    label: "Edit tape",
    onDemand: true,
    wide: true,
    mount: async (container, page) => (await import("../tape-editor/index.ts")).mountTapeEditor(container, page),
  },
  disk: {
    label: "Disk",
    onDemand: true,
    mount: async (container, page) => (await import("../disk/panel.ts")).mountDiskPanel(container, page),
  },
  saves: { label: "Saves", mount: mountSavesPanel },
  editor: {
    label: "BASIC",
    wide: true,
    async mount(container: HTMLElement, page: Page): Promise<void> {
      const [{ mountEditor }, { attachDebugger }] = await Promise.all([
        import("../editor/index.ts"),
        import("../debug/index.ts"),
      ]);
      mountEditor(container, page);
      attachDebugger(page);
    },
  },
  debug: {
    label: "Inspect",
    wide: true,
    mount: async (container, page) => (await import("../debug/index.ts")).mountDebugger(container, page),
  },
};

/** By the key of a piece of kept work: what to do before the tab comes to a workspace that has it. */
export const ON_RESTORE: Readonly<Record<string, (page: Page) => unknown>> = {
  paper: (page) => page.loadPrinter(),
  disks: (page) => page.offerPanel("disk"),
  breakpoints: async (page) => (await import("../debug/index.ts")).attachDebugger(page),
  recording: async (page) => (await import("../debug/rzx-session.ts")).rzxSessionOf(page),
};
