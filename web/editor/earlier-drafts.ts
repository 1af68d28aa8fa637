import type { Host } from "../host.ts";
import { item, itemTool, refill } from "../panels/section.ts";
import type { EarlierDraft } from "../storage/records.ts";
import { showDialog } from "../ui/dialog.ts";
import { count, moment } from "../ui/format.ts";
import { newId } from "../ui/id.ts";
import { el, icon } from "../ui/index.ts";
import { numberedLines } from "./numbered-lines.ts";

const LONGEST_TITLE = 60;

/** Keeps a draft that is being replaced, for every tab, until the user deletes it. False if it could not be stored. */
export async function keepDraft({ database }: Host, text: string): Promise<boolean> {
  const record = { id: newId(), time: Date.now(), text };
  if (!(await database.put({ store: "drafts", record }))) return false;
  for (const old of await database.all("drafts")) {
    if (old.text === text && old.time < record.time) await database.delete("drafts", old.id);
  }
  return true;
}

/** Lists the drafts that have been replaced. `use` is given the one that is chosen. */
export async function showEarlierDrafts(host: Host, use: (text: string) => void): Promise<void> {
  const { database } = host;
  const list = el("ul", { class: "items" });
  const row = (record: EarlierDraft): HTMLElement => {
    const { text, time } = record;
    const name = text.trim().split("\n", 1)[0]!.slice(0, LONGEST_TITLE);
    const detail = `${count(numberedLines(text).length, "line")} · ${moment(time)}`;
    const open = (): void => {
      dialog.close();
      use(text);
    };
    const remove = async (): Promise<void> => {
      if (!(await database.delete("drafts", record.id))) return;
      const action = { label: "Undo", run: () => database.put({ store: "drafts", record }) };
      host.notify("The draft has been deleted.", { action });
    };
    return item({ picture: icon("history"), name, detail, open }, itemTool(`Delete ${name}`, "trash", remove));
  };
  const update = async (): Promise<void> =>
    refill(list, ...(await database.all("drafts")).sort((a, b) => b.time - a.time).map(row));
  await update();
  const about = "When something takes the place of your draft, or you delete most of it at once, it is kept here.";
  const dialog = showDialog(document.body, "Earlier drafts", el("p", { class: "muted" }, about), list);
  dialog.addEventListener("close", database.on("drafts", update));
}
