import { JszxError, Spectrum } from "../../src/index.ts";
import { returnTo } from "../app/arrival.ts";
import type { Page } from "../app/page.ts";
import { SESSIONS_KEPT } from "../app/session-store.ts";
import { download } from "../files/download.ts";
import { paint } from "../player/picture.ts";
import { readFile } from "../player/read-file.ts";
import { labelOf } from "../player/tapes.ts";
import type { Write } from "../storage/database.ts";
import type { NamedSave, SessionRecord } from "../storage/records.ts";
import { pickFile } from "../ui/fields.ts";
import { moment, stem } from "../ui/format.ts";
import { newId } from "../ui/id.ts";
import { button, el } from "../ui/index.ts";
import { item, itemTool, refill, section } from "./section.ts";

const SNAPSHOT_FORMATS = ["szx", "z80", "sna"] as const;

const exporter = (): Promise<typeof import("../app/export-machine.ts")> => import("../app/export-machine.ts");

export function mountSavesPanel(container: HTMLElement, page: Page): void {
  const { session, player, database } = page;
  const name = el("input", { "aria-label": "Name for this save", placeholder: "Name (optional)", maxlength: 60 });
  const onsubmit = (event: Event): void => {
    event.preventDefault();
    const title = name.value.trim() || session.showing.title;
    name.value = "";
    player.attempt(() =>
      keep(page, {
        name: title,
        bytes: player.machine.snapshot("jszx"),
        thumbnail: player.display.frame.toDataURL(),
        showing: session.showing,
        tapeName: session.tape && labelOf(session.tape).name,
      }),
    );
  };
  const saves = el("ul", { class: "items", "aria-label": "Named saves" });
  const sessions = el("ul", { class: "items", "aria-label": "Left off earlier" });
  const earlier = section(
    "Left off earlier",
    el(
      "p",
      { class: "muted" },
      "Other tabs, links you followed, and whatever you replaced. A program that you wrote stays until you delete it. ",
      `Of games in progress, the ${SESSIONS_KEPT} newest are kept.`,
    ),
    sessions,
  );
  const importSave = (): void => pickFile((file) => player.attempt(() => importFile(page, file)));
  const snapshots = SNAPSHOT_FORMATS.map((format) => {
    const write = async (): Promise<void> =>
      (await exporter()).exportMachine(player, player.machine, session.showing.title, format);
    return button({ label: format.toUpperCase(), icon: "download", small: true, onclick: () => player.attempt(write) });
  });
  container.append(
    section(
      "Named saves",
      el(
        "p",
        { class: "muted" },
        "You always come back to where you were. Name a moment to return to it whenever you like.",
      ),
      el("form", { class: "entry", onsubmit }, name, el("button", { class: "button primary" }, "Save now")),
      saves,
      button({ label: "Import a save", icon: "upload", small: true, onclick: importSave }),
    ),
    earlier,
    section(
      "For another emulator",
      el(
        "p",
        { class: "muted" },
        "A snapshot of the machine as it is now. SZX keeps the most: it also has the tape in the deck, and those of your own files that the program loads.",
      ),
      el("div", { class: "row" }, ...snapshots),
    ),
  );

  const listSaves = async (): Promise<void> => {
    const records = (await database.all("saves")).sort((a, b) => b.time - a.time);
    refill(saves, ...records.map((save) => saveRow(page, save)));
  };
  let listed = "";
  const listSessions = async (): Promise<void> => {
    if (container.hidden) return;
    const others = (await page.sessions.all()).filter(({ id }) => id !== session.workspace.id);
    earlier.hidden = others.length === 0;
    if (listed === others.map(({ id, time }) => id + time).join()) return;
    listed = others.map(({ id, time }) => id + time).join();
    refill(sessions, ...others.map((record) => sessionRow(page, record)));
  };
  database.on("saves", listSaves);
  database.on("desks", listSessions);
  session.on("workspace", listSessions);
  new MutationObserver(listSessions).observe(container, { attributeFilter: ["hidden"] });
  listSaves();
  listSessions();
}

async function keep(page: Page, save: Omit<NamedSave, "id" | "time">): Promise<void> {
  const { name, bytes } = save;
  const record: NamedSave = { ...save, id: newId(), time: Date.now() };
  if (await page.database.put({ store: "saves", record })) return;
  const action = { label: "Download it", run: () => download(`${name}.jszx`, bytes) };
  page.player.notify(`${page.database.trouble}, so “${name}” was not saved.`, { kind: "error", action, lasting: true });
}

async function importFile(page: Page, file: File): Promise<void> {
  const opened = await readFile(page.player.notices, { file, name: file.name });
  if (!opened) return;
  if (opened.kind !== "state" && opened.kind !== "snapshot") {
    throw new JszxError(`${opened.name} is not a saved machine. Use “Open a file” for it.`);
  }
  const { machine } = await Spectrum.open(opened, { wait: false });
  const bytes = machine.snapshot("jszx");
  // A machine has no picture until it has run a whole frame.
  machine.runFrames(2);
  await keep(page, {
    name: stem(opened.name),
    bytes,
    thumbnail: paint(el("canvas"), machine.screen.picture()).canvas.toDataURL(),
  });
}

function thumbnail(address: string): HTMLElement {
  return el("img", { src: address, alt: "", width: 80, height: 60 });
}

function saveRow(page: Page, save: NamedSave): HTMLElement {
  const { name, bytes, tapeName, showing = { title: name, isSnapshot: true } } = save;
  const resume = (): Promise<unknown> => page.launcher.resume(bytes, showing, { tapeName });
  const exportSave = async (): Promise<void> => {
    const { machine } = await Spectrum.open(bytes, { wait: false });
    (await exporter()).exportMachine(page.player, machine, name, "jszx");
  };
  return item(
    { picture: thumbnail(save.thumbnail), name: save.name, detail: moment(save.time), open: () => page.start(resume) },
    itemTool(`Export ${save.name}`, "download", () => page.player.attempt(exportSave)),
    itemTool(`Delete ${save.name}`, "trash", () => deleteWithUndo(page, { store: "saves", record: save }, save.name)),
  );
}

const HOLDINGS = { work: "your own work", progress: "in progress" } as const;

function sessionRow(page: Page, record: SessionRecord): HTMLElement {
  const { id, time, title, holds, link } = record;
  const detail = [moment(time), holds && HOLDINGS[holds], link && "from a link"].filter(Boolean).join(" · ");
  const row = item(
    { picture: thumbnail(record.thumbnail), name: title, detail, open: () => returnTo(page, record) },
    itemTool(`Delete ${title}`, "trash", () => deleteWithUndo(page, { store: "desks", record }, title)),
  );
  row.dataset.session = id;
  return row;
}

async function deleteWithUndo({ database, player }: Page, write: Write, name: string): Promise<void> {
  if (!(await database.delete(write.store, write.record.id))) return;
  player.notify(`“${name}” has been deleted.`, { action: { label: "Undo", run: () => database.put(write) } });
}
