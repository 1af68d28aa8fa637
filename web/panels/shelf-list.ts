import { JszxError, type Tape } from "../../src/index.ts";
import type { Page } from "../app/page.ts";
import { BUILT_IN_TAPES, loadBuiltIn } from "../app/shelf.ts";
import { labelTape, startable } from "../player/tapes.ts";
import type { ShelfEntry } from "../storage/records.ts";
import { moment } from "../ui/format.ts";
import { el, icon } from "../ui/index.ts";
import { item, itemTool, refill, section } from "./section.ts";

/** The tapes that come with the page, and every file that has been opened in this browser. */
export function createShelves(page: Page): { builtIn: HTMLElement; opened: HTMLElement } {
  const list = el("ul", { class: "items" });
  const opened = section("Opened before", list);
  const builtIn = BUILT_IN_TAPES.map((tape) =>
    item({
      ...tape,
      picture: icon("tape"),
      open: () => page.player.attempt(() => takeDown(page, page.session.begin(), loadBuiltIn(tape))),
    }),
  );
  const update = async (): Promise<void> => {
    const entries = (await page.database.all("shelf")).sort((a, b) => b.time - a.time);
    opened.hidden = entries.length === 0;
    refill(list, ...entries.map((entry) => row(page, entry)));
  };
  page.database.on("shelf", update);
  update();
  return { builtIn: section("Shelf", el("ul", { class: "items" }, ...builtIn)), opened };
}

/** A tape with one program starts. One with several is only put in, so that its label can be read. */
async function takeDown(page: Page, signal: AbortSignal, fetching: Tape | Promise<Tape>): Promise<void> {
  const tape = await fetching;
  const [only, ...others] = startable(tape);
  if (only !== undefined && others.length === 0) await page.start(() => page.launcher.run(tape, only, { signal }));
  else {
    await page.launcher.insert(tape, { signal });
    document.querySelector(".cassette")?.scrollIntoView({ block: "nearest" });
  }
}

function row(page: Page, entry: ShelfEntry): HTMLElement {
  const { database, player } = page;
  const open = async (): Promise<void> => {
    const signal = page.session.begin();
    const contents = (await database.get("files", entry.id))?.contents;
    if (!contents) throw new JszxError(`${entry.name} is no longer in this browser's storage. Open the file again.`);
    signal.throwIfAborted();
    if (contents instanceof Uint8Array) await page.open(contents, entry.name);
    else await takeDown(page, signal, labelTape(contents, { id: entry.id, name: entry.name, choice: entry.choice }));
  };
  const remove = async (): Promise<void> => {
    const file = await database.get("files", entry.id);
    if (!(await database.delete("shelf", entry.id))) return;
    const action = file && {
      label: "Undo",
      run: () => database.put({ store: "files", record: file }, { store: "shelf", record: entry }),
    };
    player.notify(`${entry.name} is off the shelf.`, { action });
  };
  return item(
    {
      name: entry.name,
      detail: `${entry.detail} · ${moment(entry.time)}`,
      picture: icon("open"),
      open: () => player.attempt(open),
    },
    itemTool(`Take ${entry.name} off the shelf`, "trash", remove),
  );
}
