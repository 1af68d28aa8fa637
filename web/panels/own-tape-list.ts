import { describeFile, writeTape } from "../../src/index.ts";
import { wordListActions } from "../app/hints.ts";
import type { OwnFile } from "../app/own-tape.ts";
import type { Page } from "../app/page.ts";
import { share } from "../app/share.ts";
import { download } from "../files/download.ts";
import { nameOf } from "../player/tapes.ts";
import { fileSize, moment } from "../ui/format.ts";
import { button, el, icon } from "../ui/index.ts";
import { item, itemTool, refill, section } from "./section.ts";

/** Whatever the machine has saved, ready to load, send or download. */
export function createOwnTapeList(page: Page): HTMLElement {
  const content = el("div");
  const onclick = (): void => download("My tape.tzx", writeTape(page.session.ownTape, "tzx").bytes);
  const update = (): void => {
    const { files } = page.ownTape;
    if (files.length === 0) {
      const advice = ["Blank so far. Whatever the Spectrum saves, as with ", el("kbd", {}, 'save "name"')];
      refill(content, el("p", { class: "muted" }, ...advice, ", is recorded here and kept in this browser."));
      return;
    }
    refill(
      content,
      el("ul", { class: "items" }, ...files.map((file) => row(page, file))),
      button({ label: "Download your tape", icon: "download", small: true, onclick }),
    );
  };
  page.session.on("own-tape", update);
  page.session.on("change", update);
  update();
  return section("Your own tape", content);
}

function row(page: Page, own: OwnFile): HTMLElement {
  const [file] = own.tape.files;
  const name = file ? nameOf(file) : "(sound)";
  const wordList = wordListActions(page, own);
  const open = (): void => {
    if (wordList) wordList.play();
    else if (file?.type === "program") page.start(() => page.launcher.runOwn(file));
    else page.player.notify(`${name} is not a program. A program that asks to LOAD it will find it.`);
  };
  const remove = async (): Promise<void> => {
    await page.ownTape.remove(own.take);
    page.player.notify(`${name} has been erased.`, {
      action: { label: "Undo", run: () => page.ownTape.putBack(own.take) },
    });
  };
  const detail = [file && describeFile(file), file && fileSize(file.length), moment(own.take.time)];
  return item(
    {
      picture: icon(wordList || file?.type === "program" ? "play" : "tape"),
      name,
      detail: detail.filter(Boolean).join(" · "),
      open,
    },
    itemTool(`Send ${name} as a link`, "link", wordList?.send ?? (() => share(page, own.take.bytes, name))),
    itemTool(`Erase ${name}`, "trash", remove),
  );
}
