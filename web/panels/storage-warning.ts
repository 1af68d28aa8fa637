import { writeTape } from "../../src/index.ts";
import type { Page } from "../app/page.ts";
import { download } from "../files/download.ts";
import { button, el, icon } from "../ui/index.ts";
import { refill } from "./section.ts";

/** Stays on the page for as long as work is not being kept, with the way to keep it by hand. */
export function createStorageWarning({ database, session, player }: Page): HTMLElement {
  const warning = el("div", { class: "storage-warning", role: "alert", hidden: true });
  const saveMachine = (): void => download(`${session.showing.title}.jszx`, player.machine.snapshot("jszx"));
  const saveTape = (): void => download("My tape.tzx", writeTape(session.ownTape, "tzx").bytes);
  const update = (): void => {
    warning.hidden = database.trouble === undefined;
    if (warning.hidden) return;
    refill(
      warning,
      icon("warning"),
      el("p", {}, `${database.trouble}, so your work will be gone when this page closes.`),
      button({ label: "Download the machine", icon: "download", small: true, onclick: saveMachine }),
      session.ownTape.blocks.length > 0 &&
        button({ label: "Download what you saved", icon: "download", small: true, onclick: saveTape }),
    );
  };
  database.on("health", update);
  session.on("own-tape", update);
  return warning;
}
