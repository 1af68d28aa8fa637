import { execFileSync } from "node:child_process";
import AxeBuilder from "@axe-core/playwright";
import { expect, type Page, test } from "@playwright/test";
import { unzipSync } from "fflate";
import { blankDisk, Spectrum, writeDisk } from "../../src/index.ts";
import { createTape, readTape, writeTape } from "../../src/tape/index.ts";
import { program } from "../check/programs.ts";
import { lacks } from "../needs.ts";
import { bytes, file, filler, tap } from "../tape/make.ts";
import { blockPulses, pulseOfBit, record, silence, wav } from "../tape/recording/cassette.ts";
import { expectScreen, openFile, openPage, reloadPage } from "./helpers.ts";
import { downloadFrom, SLOW } from "./steps.ts";

const FIRST = program("first", ['PRINT "the first"']);
const GAME = [
  ...program("game", ['LOAD "pic" SCREEN$']),
  ...file(3, "pic", new Uint8Array(6912).fill(0x10, 6144), 16_384),
];
const LETTER = file(3, "<b>x</b>", bytes("Dear editor, my tape is lost.".padEnd(128)), 32_000);
const LAST = program("last", ["STOP"]);

const click = (page: Page, name: string | RegExp) =>
  page.getByRole("button", { name, exact: true }).locator("visible=true").last().click();
const names = (page: Page) => page.locator(".tape-editor .item b");

async function downloaded(page: Page, button: string | RegExp) {
  const { name, bytes } = await downloadFrom(page, () => click(page, button));
  return { name, bytes: new Uint8Array(bytes) };
}

async function pick(page: Page, name: string, files: Record<string, Uint8Array>) {
  const chooser = page.waitForEvent("filechooser");
  await click(page, name);
  await (await chooser).setFiles(
    Object.entries(files).map(([name, contents]) => ({
      name,
      mimeType: "application/octet-stream",
      buffer: Buffer.from(contents),
    })),
  );
}

async function editClubTape(page: Page) {
  await openPage(page);
  await openFile(page, "club.tap", tap(...FIRST, ...GAME, ...LAST, ...LETTER));
  await expectScreen(page, "the first");
  await click(page, "Edit");
}

test(
  "a tape is reordered, renamed, cut down, added to and undone, and is still there after a reload",
  SLOW,
  async ({ page }) => {
    await editClubTape(page);
    await page.getByLabel("Select all of game").check();
    await click(page, "Move up");
    await expect(names(page)).toHaveText(["game", "pic", "first", "last", "<b>x</b>"]);
    await click(page, "Remove");
    await click(page, "Undo");
    await page.getByLabel("Select file 3, first").check();
    await click(page, "Rename");
    await page.getByRole("textbox").fill("né");
    await page.keyboard.press("Enter");
    await expect(page.getByRole("alert")).toHaveText(/has no "é"/);
    await page.getByRole("textbox").fill("one");
    await page.keyboard.press("Enter");
    await pick(page, "Add files", { "more.tap": tap(...LAST), "mc.bin": filler(50) });
    await page.getByLabel("Address").fill("40000");
    await click(page, "Add as CODE");
    await expect(names(page)).toHaveText(["game", "pic", "one", "last", "<b>x</b>", "last", "mc"]);
    expect((await new AxeBuilder({ page }).include(".tape-editor").analyze()).violations).toEqual([]);

    await click(page, "Download each title");
    const zip = await downloaded(page, /^TAP/);
    expect(unzipSync(zip.bytes)["game.tap"]).toEqual(tap(...GAME));
    expect(Object.keys(unzipSync(zip.bytes))).toEqual([
      "game.tap",
      "one.tap",
      "last.tap",
      "b_x_b.tap",
      "last-2.tap",
      "mc.tap",
    ]);

    await page.getByRole("tab", { name: "Tape", exact: true }).click();
    await expect(page.getByRole("button", { name: /^club \(edited\).*7 files/ })).toBeVisible();
    await expect(page.getByRole("button", { name: /^club \(edited\)/ })).toHaveCount(1);
    await reloadPage(page);
    await expect(page.getByRole("button", { name: /^club\.tap.*5 files/ })).toBeVisible();
    await expect(page.getByRole("button", { name: "Run one", exact: true })).toBeVisible();
  },
);

test("a file is looked at without being run, and a title is played aloud", async ({ page }) => {
  await editClubTape(page);
  const look = async (name: RegExp) => {
    await page.keyboard.press("Escape");
    await page.locator(".tape-editor").getByRole("button", { name }).click();
  };
  await look(/^game Program/);
  await expect(page.getByRole("region", { name: "Listing" })).toContainText('10 LOAD "pic"');
  await look(/^<b>x/);
  await expect(page.getByRole("region", { name: "Text" })).toHaveText("Dear editor, my tape is lost.");
  await click(page, "Bytes");
  await expect(page.getByRole("region", { name: "Bytes" })).toContainText("7D00  44 65 61 72");
  await look(/^pic Screen/);
  const pixel = await page
    .getByRole("img", { name: "The picture in pic" })
    .evaluate((canvas: HTMLCanvasElement) => [...canvas.getContext("2d").getImageData(9, 9, 1, 1).data]);
  expect(pixel).toEqual([0xd7, 0, 0, 255]);
  await page.keyboard.press("Escape");

  await page.getByLabel("Select file 4, last").check();
  await click(page, "Play aloud");
  await expect
    .poll(() => page.locator("audio").evaluate((audio: HTMLAudioElement) => audio.duration))
    .toBeGreaterThan(9);
  const sound = await downloaded(page, "Download as WAV");
  expect([sound.name, ...readTape(sound.bytes).records.map(({ data }) => data)]).toEqual(["last.wav", ...LAST]);
});

test("a damaged FLAC and a second take as an MP3 give the program, marked as a repair", async ({ page }) => {
  test.skip(lacks("flac", "lame"));
  const blocks = program("worn", ['PRINT "rescued"', `REM ${"padding ".repeat(20)}`]);
  const take = (byte: number, program: string, ...args: string[]) => {
    const { samples, at } = record(blocks.map((block) => blockPulses(block)));
    silence(samples, at(1, pulseOfBit(8 * byte)), 0.05);
    return execFileSync(program, args, { input: wav([samples]), stdio: "pipe" });
  };
  await openPage(page);
  await openFile(page, "side.flac", take(40, "flac", "-s", "-c", "-"));
  await expect(page.locator(".files .badge")).toHaveText(["damaged"]);
  await pick(page, "Add another take", { "again.mp3": take(120, "lame", "--quiet", "-", "-") });
  await click(page, "Use the repair");
  await expectScreen(page, "rescued");
  await click(page, "Edit");
  await click(page, "Download worn");
  const { name, bytes } = await downloaded(page, /^TZX/);
  expect(name).toBe("worn.tzx");
  expect(readTape(bytes)).toMatchObject({ records: blocks.map((data) => ({ data })), files: [{ health: "repaired" }] });
});

test("BASIC that has lost its header is salvaged from under the cassette", async ({ page }) => {
  await openPage(page);
  await openFile(page, "bare.tap", tap(program("lost", ['PRINT "found again"', "PRINT 2", "PRINT 3"])[1]!));
  await expect(page.locator(".findings")).toContainText("LOAD passes over it. Salvage gives it one.");
  await click(page, "Salvage the BASIC");
  await expectScreen(page, "found again");
});

test("a tape is started, and not just put in, after one that gave LOAD nothing", async ({ page }) => {
  await openPage(page);
  await openFile(
    page,
    "tone.tzx",
    writeTape(createTape([{ kind: "pulses", lengths: new Uint32Array(500).fill(900) }]), "tzx").bytes,
  );
  await expect(page.locator(".caption")).toContainText("waiting for a tape");
  await openFile(page, "next.tap", tap(...FIRST));
  await expectScreen(page, "the first");
  await expect(page.getByText("is in the deck, for the running program")).toBeHidden();
});

test("of several files that are added, one that cannot go on a tape is named, and the rest are kept", async ({
  page,
}) => {
  const maker = await Spectrum.open({ machine: "plus3" });
  maker.insertDisk(blankDisk());
  await maker.type('save "bytes" code 0,9\n');
  await maker.waitForReport();
  await editClubTape(page);
  const files = { "a.tap": tap(...LAST), "b.z80": maker.machine.snapshot("z80"), "c.dsk": writeDisk(maker.disk!) };
  await pick(page, "Add files", files);
  await expect(names(page)).toHaveText(["first", "game", "pic", "last", "<b>x</b>", "last", "BYTES"]);
  await expect(page.getByText("b.z80: This is not a tape")).toBeVisible();
});
