// A person does one thing after another, chosen by a seed, in up to two tabs. A model notes what the page has
// acknowledged as kept. After each reload the tab must be as the model says, and at the end a new tab must find it all.
import { type BrowserContext, expect, type Page, test } from "@playwright/test";
import { readTape, Spectrum } from "../../src/index.ts";
import { seeded } from "../z80/random-machine.ts";
import { expectScreen, openFile, openPage, reloadPage, screenText, showPanel, toPrompt } from "./helpers.ts";
import { caption, downloadFrom, SLOW, stored } from "./steps.ts";
import {
  beginSave,
  click,
  command,
  editorOf,
  notice,
  openEditor,
  ownFiles,
  rewindToStart,
  tapeOf,
  writeDraft,
} from "./work.ts";

const SEEDS = (process.env.JSZX_SEEDS ?? "1,2").split(",").map(Number);
const STEPS = Number(process.env.JSZX_STEPS ?? 24);

/** Every piece of work has a word in it that no other has, by which it is found again. */
interface Tab {
  page: Page;
  /** Typed into the program that is in memory. */
  typed: string[];
  draft?: string;
}

class Model {
  tabs: Tab[] = [];
  /** Typed into programs that have since been replaced, or saved. */
  readonly lines: string[] = [];
  readonly drafts: string[] = [];
  /** By the name of a file on the own tape: the words that it must hold. */
  readonly saves = new Map<string, string[]>();
  readonly opened: string[] = [];
  #count = 100;

  constructor(readonly context: BrowserContext) {}

  word(kind: string) {
    return `${kind}${this.#count++}x`;
  }

  replaceProgram(tab: Tab) {
    this.lines.push(...tab.typed.splice(0));
  }
}

const latin1 = (bytes: Uint8Array = new Uint8Array()) => Buffer.from(bytes).toString("latin1");
const sessionOf = (page: Page) => page.evaluate(() => history.state.session);
const draftText = async (page: Page) => (await openEditor(page)).innerText();

async function programText(page: Page) {
  await showPanel(page, "Saves");
  const { bytes } = await downloadFrom(page, () => click(page, "Z80"));
  return latin1((await Spectrum.open(bytes)).machine.program()?.program);
}

/** Lets a machine that was caught at any moment finish what it was doing, and come back to its prompt. */
async function settle(page: Page, model: Model) {
  const resume = page.getByRole("button", { name: "Resume", exact: true });
  if (await resume.isVisible()) await resume.click();
  await expect(async () => {
    const word = model.word("ok");
    // The first key may be taken by a SAVE that is waiting for one.
    await command(page, "");
    await command(page, `cls:print "${word.slice(0, 2)}";"${word.slice(2)}"`);
    await expect.poll(() => screenText(page), { intervals: [50], timeout: 8000 }).toContain(word);
  }).toPass();
}

async function reload(tab: Tab, model: Model) {
  await reloadPage(tab.page);
  await settle(tab.page, model);
  const program = tab.typed.length > 0 ? await programText(tab.page) : "";
  for (const word of tab.typed) expect(program).toContain(word);
  if (tab.draft) await expect(await openEditor(tab.page)).toContainText(tab.draft);
}

async function type({ page, typed }: Tab, model: Model) {
  const word = model.word("line");
  await command(page, `${word.slice(4, 7)} rem ${word}`);
  await expectScreen(page, `>REM ${word}`);
  typed.push(word);
}

async function edit(tab: Tab, model: Model) {
  tab.draft = model.word("draft");
  await writeDraft(tab.page, `10 PRINT "${tab.draft}"\n`);
  model.drafts.push(tab.draft);
}

const ACTIONS: Record<string, (tab: Tab, model: Model) => Promise<unknown>> = {
  type,
  edit,
  reload,
  async save(tab, model) {
    await type(tab, model);
    const name = model.word("file");
    await beginSave(tab.page, `save "${name}"`);
    await expect(caption(tab.page)).toContainText(`Saved. ${name} is on your own tape`);
    model.saves.set(name, [...tab.typed]);
  },
  async "save and reload at once"(tab, model) {
    await type(tab, model);
    const name = model.word("file");
    await beginSave(tab.page, `save "${name}"`);
    await expect(caption(tab.page)).toContainText(/Saving|Saved/);
    await reload(tab, model);
    model.saves.set(name, [...tab.typed]);
  },
  async run(tab, model) {
    if (!tab.draft) await edit(tab, model);
    await openEditor(tab.page);
    await click(tab.page, "Run");
    await expectScreen(tab.page, tab.draft!);
    await expectScreen(tab.page, "0 OK");
    model.replaceProgram(tab);
  },
  async "show the machine's program"(tab, model) {
    await type(tab, model);
    await openEditor(tab.page);
    const show = tab.page.getByRole("button", { name: "Show that one" });
    await expect(show.or(editorOf(tab.page).getByText(tab.typed.at(-1)!))).toBeVisible();
    if (!(await show.isVisible())) return;
    await show.click();
    await expect(notice(tab.page, "kept under Earlier drafts")).toBeVisible();
    tab.draft = undefined;
  },
  async rewind(tab, model) {
    await rewindToStart(tab.page);
    await settle(tab.page, model);
    // Undoing what was typed is what it is for.
    tab.typed = [];
  },
  async open(tab, model) {
    const word = model.word("tape");
    await openFile(tab.page, "same.tap", await tapeOf(`#autostart 10\n10 PRINT "${word}"`));
    await expectScreen(tab.page, word);
    await expectScreen(tab.page, "0 OK");
    model.opened.push(word);
    model.replaceProgram(tab);
  },
  async reset(tab, model) {
    await toPrompt(tab.page);
    await settle(tab.page, model);
    model.replaceProgram(tab);
  },
  async "second tab"(tab, model) {
    if (model.tabs.length > 1) {
      model.replaceProgram(tab);
      model.tabs = model.tabs.filter((other) => other !== tab);
      await tab.page.goto("./icon.svg");
      await tab.page.close();
    } else await addTab(model);
  },
};

/** A new tab carries on from some session or a copy of it, so the model starts by knowing nothing of its machine. */
async function addTab(model: Model) {
  const page = await model.context.newPage();
  await openPage(page);
  await settle(page, model);
  // Rewinding that session cannot lose what the model has noted, since its history begins here.
  model.tabs.push({ page, typed: [] });
  return page;
}

async function findEverything(model: Model) {
  for (const tab of model.tabs.splice(0)) {
    model.replaceProgram(tab);
    await tab.page.goto("./icon.svg");
  }
  const page = await addTab(model);
  await expect(page.getByRole("alert")).toHaveCount(0);

  const found = [await programText(page), await draftText(page)];
  const visited = new Set([await sessionOf(page)]);
  const rows = page.getByRole("list", { name: "Left off earlier" }).getByRole("listitem");
  for (const { id } of await stored(page, "desks")) {
    if (visited.has(id)) continue;
    await showPanel(page, "Saves");
    await rows
      .and(page.locator(`[data-session="${id}"]`))
      .locator(".item")
      .click();
    await expect.poll(async () => visited.has(await sessionOf(page)), { intervals: [50] }).toBe(false);
    visited.add(await sessionOf(page));
    found.push(await programText(page), await draftText(page));
  }
  found.push(...(await stored(page, "drafts")).map(({ text }) => String(text)));

  await showPanel(page, "Tape");
  if (model.saves.size > 0) {
    const { files } = readTape((await downloadFrom(page, () => click(page, "Download your tape"))).bytes);
    expect(files.filter(({ header, health }) => !header || health !== "good")).toEqual([]);
    for (const [name, words] of model.saves) {
      const saved = latin1(files.find((file) => file.name === name)?.data);
      for (const word of words) expect(saved, name).toContain(word);
    }
    found.push(...files.map(({ data }) => latin1(data)));
    const [name, words] = [...model.saves].at(-1)!;
    await toPrompt(page);
    await command(page, `load "${name}"`);
    await command(page, `list ${words.at(-1)!.slice(4, 7)}`);
    await expectScreen(page, words.at(-1)!);
  } else await expect(ownFiles(page)).toHaveCount(0);
  expect([...model.lines, ...model.drafts].filter((word) => !found.join().includes(word))).toEqual([]);

  const shelf = page.locator(".section", { hasText: "Opened before" }).locator("button.item");
  await expect(shelf).toHaveCount(model.opened.length);
  for (const [index, word] of model.opened.toReversed().entries()) {
    await shelf.nth(index).click();
    await expectScreen(page, word);
  }
}

for (const seed of SEEDS) {
  test(`whatever the page has acknowledged is found again, with seed ${seed}`, SLOW, async ({ context }) => {
    test.setTimeout(60_000 + STEPS * 15_000);
    const errors: string[] = [];
    context.on("weberror", (error) => errors.push(String(error.error())));
    const { pick } = seeded(seed);
    const model = new Model(context);
    await addTab(model);
    for (let step = 1; step <= STEPS; step++) {
      const [name, tab] = [pick(Object.keys(ACTIONS)), pick(model.tabs)];
      await test.step(`${step}: ${name}, in tab ${model.tabs.indexOf(tab) + 1}`, () => ACTIONS[name](tab, model));
    }
    await test.step("find everything", () => findEverything(model));
    expect(errors).toEqual([]);
  });
}
