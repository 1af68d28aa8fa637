import { Spectrum } from "../src/index.ts";
import { arrive, openLinkInAddress } from "./app/arrival.ts";
import { acceptDropsAndPastes, acceptStrayKeys } from "./app/incoming.ts";
import { workOffline } from "./app/offline.ts";
import { Page } from "./app/page.ts";
import { explainMissingParts } from "./files/missing-part.ts";
import { showAbout } from "./panels/about-dialog.ts";
import { mountSavesPanel } from "./panels/saves-panel.ts";
import { showSettings } from "./panels/settings-dialog.ts";
import { createStorageWarning } from "./panels/storage-warning.ts";
import { Tabs } from "./panels/tabs.ts";
import { mountTapePanel } from "./panels/tape-panel.ts";
import { Player } from "./player/player.ts";
import { Settings } from "./storage/settings.ts";
import { pickFile } from "./ui/fields.ts";
import { messageOf } from "./ui/format.ts";
import { button, el } from "./ui/index.ts";
import { Notices } from "./ui/notices.ts";

/** What a newcomer does not need at once waits this long, so as not to slow their first click. */
const SETTLE_MS = 1500;

function followTheme(settings: Settings): void {
  const apply = (): void => {
    document.documentElement.dataset.theme = settings.get("theme", "system");
  };
  settings.on("change", apply);
  apply();
}

function createTabs(page: () => Page): Tabs<"tape" | "saves" | "editor" | "debug"> {
  const filledBy = (mount: (panel: HTMLElement) => Promise<void> | void) => (panel: HTMLElement) =>
    page().player.report(() => mount(panel));
  return new Tabs({
    tape: { label: "Tape", fill: filledBy((panel) => mountTapePanel(panel, page())) },
    saves: { label: "Saves", fill: filledBy((panel) => mountSavesPanel(panel, page())) },
    editor: {
      label: "BASIC",
      wide: true,
      fill: filledBy(async (panel) => {
        const [{ mountEditor }, { attachDebugger }] = await Promise.all([
          import("./editor/index.ts"),
          import("./debug/index.ts"),
        ]);
        await mountEditor(panel, page().host);
        attachDebugger(page().host);
      }),
    },
    debug: {
      label: "Inspect",
      wide: true,
      fill: filledBy(async (panel) => (await import("./debug/index.ts")).mountDebugger(panel, page().host)),
    },
  });
}

function headerTools(page: Page): HTMLElement {
  return el(
    "div",
    { class: "row" },
    button({ label: "Open a file", icon: "open", onclick: () => pickFile((file) => page.open(file, file.name)) }),
    button({ label: "Settings", icon: "settings", iconOnly: true, kind: "quiet", onclick: () => showSettings(page) }),
    button({ label: "Help and credits", icon: "info", iconOnly: true, kind: "quiet", onclick: showAbout }),
  );
}

async function start(main: HTMLElement): Promise<void> {
  explainMissingParts();
  const settings = new Settings(true);
  followTheme(settings);
  const player = new Player(await Spectrum.open(undefined, { wait: false }), settings, new Notices());
  const tabs = createTabs(() => page);
  const page: Page = new Page(player, (name) => tabs.show(name));
  const header = document.querySelector("header")!;
  header.append(headerTools(page), createStorageWarning(page));
  main.replaceChildren(el("div", { class: "stage" }, page.machineCase.element, player.notices.element), tabs.element);

  await page.database.open();
  for (const { id, bytes } of await page.database.all("roms")) page.operator.ownRoms.set(id, bytes);
  await page.ownTape.refresh();
  await arrive(page);
  await tabs.show("tape");
  acceptDropsAndPastes(page);
  acceptStrayKeys(page);
  addEventListener("hashchange", async () => openLinkInAddress(page, await page.desks.all()));
  player.focus();
  document.body.toggleAttribute("data-ready", true);
  player.report(() => page.keepHistory());

  setTimeout(() => {
    page.desks.tidy();
    workOffline();
  }, SETTLE_MS);
}

const main = document.querySelector("main")!;
start(main).catch((error) => {
  main.replaceChildren(
    el("p", { class: "failure", role: "alert" }, `jszx could not start in this browser: ${messageOf(error)}`),
  );
});
