import AxeBuilder from "@axe-core/playwright";
import { expect, type Page, test } from "@playwright/test";
import { decode } from "fast-png";
import { Spectrum } from "../../src/index.ts";
import { expectScreen, openFile, openPage, reloadPage, screenText } from "./helpers.ts";
import { carrying, colourAt, downloadFrom, enter, expectTopLine, PHONE, SLOW } from "./steps.ts";

const paper = (page: Page) => page.getByRole("region", { name: "Printed paper" });
const printed = (page: Page) => expect.poll(() => paper(page).locator("canvas").textContent());
const tool = (page: Page, name: string) => page.locator(".roll").getByRole("button", { name });

/** Prints X and Y, and the buttons if one has ever been down. */
const MOUSE = `10 PRINT AT 0,0;"press a key": PAUSE 0: LET b=255
20 LET n=IN 64223: IF n<255 THEN LET b=n
30 PRINT AT 0,0;IN 64479;" ";IN 65503;" ";b;"      ": GO TO 20`;
const mouseState = async (page: Page) => (await screenText(page)).split("\n")[0].trim().split(" ").map(Number);

test(
  "paper appears when something prints, outlives other programs and a reload, and can be taken away",
  SLOW,
  async ({ page, context }) => {
    const scripts: string[] = [];
    page.on("request", (request) => scripts.push(request.url()));
    await openPage(page);
    await expect(paper(page)).toHaveCount(0);
    expect(scripts.filter((url) => /\/(keep-paper|roll|mouse|touch-joystick|settings-dialog)-/.test(url))).toEqual([]);
    await enter(page, 'lprint "one"');
    await printed(page).toBe("one\n");
    await openFile(page, "music.bas", '10 LPRINT "two": PLAY "a"');
    await printed(page).toBe("one\ntwo\n");
    await expectScreen(page, "0 OK");
    await page.getByRole("button", { name: "Reset", exact: true }).click();
    await expectScreen(page, "Tape Loader");
    await reloadPage(page);
    await printed(page).toBe("one\ntwo\n");
    expect((await new AxeBuilder({ page }).include(".roll").analyze()).violations).toEqual([]);

    const text = await downloadFrom(page, () => tool(page, "Text").click());
    expect(String(text.bytes)).toBe("one\ntwo\n");
    const { width, height, data } = decode((await downloadFrom(page, () => tool(page, "PNG").click())).bytes);
    // The third row of the ROM's "o" is 00111000.
    expect([width, height, ...data.slice(512, 520)]).toEqual([256, 16, 255, 255, 0, 0, 0, 255, 255, 255]);
    await context.grantPermissions(["clipboard-read", "clipboard-write"]);
    await tool(page, "Copy").click();
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe("one\ntwo\n");

    await tool(page, "Tear off").click();
    await expect(paper(page)).toBeHidden();
    await page.getByRole("button", { name: "Put it back" }).click();
    await expect(paper(page)).toBeVisible();
    await tool(page, "Tear off").click();
    await enter(page, 'lprint "three"');
    await printed(page).toBe("three\n");
  },
);

test("going back in time takes nothing off the paper", async ({ page }) => {
  await openPage(page);
  await page.getByRole("button", { name: "Rewind", exact: true }).click();
  await enter(page, 'lprint "kept"');
  await printed(page).toBe("kept\n");
  await page.locator(".timeline").getByRole("slider").press("Home");
  await expect.poll(() => screenText(page)).not.toContain("OK");
  await page.getByRole("button", { name: "Resume", exact: true }).first().click();
  await page.getByRole("application").click();
  await enter(page, 'lprint "later"');
  await printed(page).toBe("kept\nlater\n");
});

test("Settings says which add-ons are plugged in, and a choice holds for later programs", async ({ page }) => {
  await openPage(page);
  await openFile(page, "stick.bas", '10 PRINT AT 0,0;IN 31=0;" ": PAUSE 1: GO TO 10');
  await expectTopLine(page, "1");
  await page.getByRole("button", { name: "Settings" }).click();
  await page.getByText("Hardware", { exact: true }).click();
  const kempston = page.getByRole("combobox", { name: /^Kempston joystick/ });
  await expect(kempston).toHaveAccessibleName(/Plugged in now/);
  await expect(page.getByRole("combobox", { name: /^Printer/ })).toHaveAccessibleName(/Not plugged in until/);
  await kempston.selectOption("out");
  await expect(kempston).toHaveAccessibleName(/Not plugged in\./);
  await page.keyboard.press("Escape");
  await openFile(page, "again.bas", '10 PAUSE 1: PRINT "reads ";IN 31');
  await expectScreen(page, "reads 255");
});

test("the pointer is the mouse of a program that reads one", async ({ page }) => {
  await openPage(page);
  await openFile(page, "mouse.bas", MOUSE);
  await expectScreen(page, "press a key");
  const { x, y, width } = (await page.getByRole("application").boundingBox())!;
  await page.mouse.move(x + 50, y + 300);
  await page.keyboard.press("a");
  await expect(page.getByText("A mouse is plugged in")).toBeVisible();
  // A quarter of the picture is 80 of the Spectrum's pixels, and its Y rises upwards.
  await page.mouse.move(x + 50 + width / 4, y + 300 - width / 8);
  const error = async () => {
    const [across, up] = await mouseState(page);
    return Math.hypot(across - 80, up - 40);
  };
  await expect.poll(error).toBeLessThan(2);
  await page.mouse.down({ button: "right" });
  await expect.poll(async () => (await mouseState(page))[2]).toBe(254);
});

test("a link to a snapshot brings its paper, its palette, its mouse and its joystick", async ({ page }) => {
  const maker = await Spectrum.open();
  maker.machine.attach("kempston", true);
  maker.machine.attach("mouse", true);
  maker.machine.moveMouse(77, 0);
  // Entry 15 is the paper of a plain screen, and 224 is green.
  await maker.type('lprint "sent": out 48955,15: out 65339,224: out 48955,64: out 65339,1\n');
  await maker.waitForReport();
  await openPage(page, carrying(maker.machine.snapshot("szx")));
  await printed(page).toBe("sent\n");
  await enter(page, 'print in 64479;" ";in 3');
  await expectTopLine(page, "77 0");
  expect(await colourAt(page, 160, 120)).toBe("green");
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("a finger slides the mouse", async ({ page }) => {
    await openPage(page);
    await openFile(page, "mouse.bas", MOUSE);
    await expectScreen(page, "press a key");
    await page.keyboard.press("a");
    await expect(page.getByText("Slide a finger")).toBeVisible();
    const { x, y, width } = (await page.getByRole("application").boundingBox())!;
    const session = await page.context().newCDPSession(page);
    const touch = (type: "touchStart" | "touchMove" | "touchEnd", ...across: number[]) =>
      session.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: across.map((pixels) => ({ x: x + (pixels * width) / 320, y: y + 200 })),
      });
    await touch("touchStart", 100);
    await touch("touchMove", 200.5);
    await touch("touchEnd");
    await expectTopLine(page, "100 0 255");
    await page.getByRole("application").tap({ position: { x: 100, y: 200 } });
    await expectTopLine(page, "100 0 253");
  });
});
