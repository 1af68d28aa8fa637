import { describeFile, type Tape, type TapeFile, writeTape } from "../../src/index.ts";
import type { OwnFile } from "../app/own-tape.ts";
import { wordListActions } from "../app/own-tape-hints.ts";
import type { Page } from "../app/page.ts";
import { share } from "../app/share.ts";
import { download } from "../files/download.ts";
import { nameOf, placeAmongNamesakes } from "../player/tapes.ts";
import { withFiles } from "../session/own-files.ts";
import { fileSize, moment } from "../ui/format.ts";
import { button, type Child, el, icon } from "../ui/index.ts";
import { item, itemTool, refill, section } from "./section.ts";

/** Whatever the machine has saved, ready to load, send or download. */
export function createOwnTapeList(page: Page): HTMLElement {
  const content = el("div");
  const onclick = (): void => download("My tape.tzx", writeTape(page.session.ownTape, "tzx").bytes);
  const update = (): void => {
    const { files } = page.ownTape;
    const { brought } = page.session;
    const all = files.flatMap(({ tape }) => tape.files);
    const rows = [
      ...files.map((own) => ownRow(page, own, all)),
      ...brought.files.map((file) => broughtRow(page, file)),
    ];
    const advice = ["Blank so far. Whatever the Spectrum saves, as with ", el("kbd", {}, 'save "name"')];
    refill(
      content,
      files.length === 0 && el("p", { class: "muted" }, ...advice, ", is recorded here and kept in this browser."),
      rows.length > 0 && el("ul", { class: "items", "aria-label": "Your own tape" }, ...rows),
      files.length > 0 && button({ label: "Download your tape", icon: "download", small: true, onclick }),
    );
  };
  page.session.on("own-tape", update);
  page.session.on("change", update);
  update();
  return section("Your own tape", content);
}

function ownRow(page: Page, own: OwnFile, all: readonly TapeFile[]): HTMLElement {
  const { tape, record } = own;
  const [file] = tape.files;
  const place = file && placeAmongNamesakes(file, all);
  const plainName = file ? nameOf(file) : "(sound)";
  const name = place ? `${plainName} (${place})` : plainName;
  const remove = async (): Promise<void> => {
    if (!(await page.ownTape.remove(own))) return;
    page.notify(`${name} has been erased.`, { action: { label: "Undo", run: () => page.ownTape.putBack(own) } });
  };
  const send = wordListActions(page, tape)?.send ?? ((): unknown => share(page, record.bytes, plainName));
  const when = page.database.trouble && !page.ownTape.isStored(own) ? "not stored" : moment(record.time);
  const tools = [itemTool(`Send ${name} as a link`, "link", send), itemTool(`Erase ${name}`, "trash", remove)];
  return row(page, tape, name, when, ...tools);
}

function broughtRow(page: Page, file: TapeFile): HTMLElement {
  const tape = withFiles(page.session.brought, (each) => each === file);
  const copy = itemTool(`Keep ${nameOf(file)} on your own tape`, "plus", () => page.ownTape.copy(tape));
  return row(page, tape, nameOf(file), "came with this machine", copy);
}

function row(page: Page, tape: Tape, name: string, origin: string, ...tools: Child[]): HTMLElement {
  const [file] = tape.files;
  const wordList = wordListActions(page, tape);
  const open = (): void => {
    if (wordList) wordList.play();
    else if (file?.type === "program") page.start(() => page.launcher.runOwn(tape, file));
    else if (file?.header) page.notify(`${name} is not a program. A program that asks to LOAD it will find it.`);
    else page.notify("This has no header, so LOAD cannot find it. Only a program's own loader can read it.");
  };
  const detail = [file && describeFile(file), file && fileSize(file.length), origin].filter(Boolean).join(" · ");
  return item({ picture: icon(wordList || file?.type === "program" ? "play" : "tape"), name, detail, open }, ...tools);
}
