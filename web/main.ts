import { Spectrum } from "../src/index.ts";
import { arrive } from "./app/arrival.ts";
import { acceptDropsAndPastes, acceptStrayKeys } from "./app/incoming.ts";
import { ON_RESTORE, PANELS } from "./app/lazy-parts.ts";
import { workOffline } from "./app/offline.ts";
import { Page } from "./app/page.ts";
import { watchForDrive } from "./disk/index.ts";
import { explainMissingParts } from "./files/missing-part.ts";
import type { PanelName } from "./host.ts";
import { showAbout } from "./panels/about-dialog.ts";
import { createStorageWarning } from "./panels/storage-warning.ts";
import { Tabs } from "./panels/tabs.ts";
import { Player } from "./player/player.ts";
import { Settings } from "./storage/settings.ts";
import { showDialog } from "./ui/dialog.ts";
import { pickFile } from "./ui/fields.ts";
import { messageOf } from "./ui/format.ts";
import { button, el } from "./ui/index.ts";
import { Notices } from "./ui/notices.ts";

/** What a newcomer does not need at once waits this long, so as not to slow their first click. */
const SETTLE_MS = 1500;
const NEWER_SETTINGS = "Your settings were written by a newer jszx. They are left as they are, and not used here.";

function followTheme(settings: Settings): void {
  const apply = (): void => {
    document.documentElement.dataset.theme = settings.get("theme", "system");
  };
  settings.on("change", apply);
  apply();
}

function createTabs(page: () => Page): Tabs<PanelName> {
  const tabs = Object.entries(PANELS).map(([name, { mount, ...tab }]) => {
    const fill = (container: HTMLElement): Promise<boolean> => page().player.report(() => mount(container, page()));
    return [name, { ...tab, fill }];
  });
  return new Tabs(Object.fromEntries(tabs));
}

/** The dialog opens at once, so that it has the very next key, and is filled when its code has come. */
async function showSettings(page: Page): Promise<void> {
  const dialog = showDialog(document.body, "Settings");
  dialog.classList.add("tall");
  const fill = async (): Promise<void> => (await import("./panels/settings-dialog.ts")).fillSettings(page, dialog);
  if (!(await page.player.report(fill))) dialog.close();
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
  const page: Page = new Page(player, tabs, ON_RESTORE);
  const header = document.querySelector("header")!;
  header.append(headerTools(page), createStorageWarning(page));
  main.replaceChildren(el("div", { class: "stage" }, page.view.element, player.notices.element), tabs.element);

  if (settings.areNewer) player.notify(NEWER_SETTINGS);
  for (const { id, bytes } of await page.database.all("roms")) page.session.ownRoms.set(id, bytes);
  await page.ownTape.refresh();
  await arrive(page);
  await tabs.show("tape");
  watchForDrive(page);
  acceptDropsAndPastes(page);
  acceptStrayKeys(page);
  player.focus();
  document.body.toggleAttribute("data-ready", true);
  player.report(async () => (await import("./debug/history-binding.ts")).historyOf(page));

  setTimeout(() => {
    page.sessions.tidy();
    workOffline();
  }, SETTLE_MS);
}

const main = document.querySelector("main")!;
start(main).catch((error) => {
  main.replaceChildren(
    el("p", { class: "failure", role: "alert" }, `jszx could not start in this browser: ${messageOf(error)}`),
  );
});
