import AxeBuilder from "@axe-core/playwright";
import { expect, type Page, test } from "@playwright/test";
import { expectScreen, openFile, openPage, reloadPage, screenText, showPanel, toPrompt } from "./helpers.ts";
import { caption, expectTopLine, PHONE, SLOW, setOption, startHangman } from "./steps.ts";

const screen = (page: Page) => page.getByRole("application");
const control = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const key = (page: Page, name: string) => page.locator(".zx-keyboard").getByRole("button", { name, exact: true });
const lastLine = async (page: Page) => (await screenText(page)).trimEnd().split("\n").at(-1);
const saysKeysAreElsewhere = (page: Page) =>
  screen(page).evaluate((element) => getComputedStyle(element, "::before").visibility === "visible");

test("after a pointer has used a control, the next key is the Spectrum's", SLOW, async ({ page }) => {
  await startHangman(page);
  const machine = page.getByRole("combobox", { name: "Machine" });
  const speed = page.getByRole("combobox", { name: "Speed" });

  // Opened, and closed with no new choice. T would choose a Timex.
  await machine.click();
  await page.keyboard.press("Escape");
  await page.keyboard.type("tp");
  await expectTopLine(page, "-PP--");
  await expect(machine).toHaveValue("automatic");

  await speed.click();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(speed).toHaveValue("2");
  await expect(screen(page)).toBeFocused();

  await page.getByRole("slider", { name: "Volume" }).click();
  await expect(screen(page)).toBeFocused();
  await setOption(page, "CRT look");
  await expect(screen(page)).toBeFocused();
  await showPanel(page, "Saves");
  await expect(screen(page)).toBeFocused();
  await page.keyboard.type("ale");
  await expectScreen(page, "SUCCESS");
});

test("controls that are reached by keyboard keep the keys, and the screen says that it lacks them", async ({
  page,
}) => {
  await openPage(page);
  await screen(page).click();
  expect(await saysKeysAreElsewhere(page)).toBe(false);
  for (let presses = 0; presses < 3; presses++) await page.keyboard.press("Tab");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  await expect(page.getByRole("combobox", { name: "Speed" })).toHaveValue("4");
  await expect.poll(() => saysKeysAreElsewhere(page)).toBe(true);

  await control(page, "Settings").press("Enter");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expect(control(page, "Settings")).toBeFocused();
});

test("a rejected line is explained, F2 is EDIT, and flat out a long tap is one key", SLOW, async ({ page }) => {
  await openPage(page);
  await toPrompt(page);
  await page.keyboard.type("10 print 12\n20 print (1\n");
  await expect(caption(page)).toContainText("The flashing ? shows where");
  await page.keyboard.press("Escape");
  await expect(caption(page)).toContainText("Ready.");
  await page.keyboard.press("F2");
  await expect.poll(() => lastLine(page)).toMatch(/^ *10 ?K ?PRINT 12/);

  await page.getByRole("combobox", { name: "Speed" }).selectOption("Infinity");
  await page.keyboard.press("ArrowRight", { delay: 100 });
  await page.keyboard.type("7", { delay: 100 });
  await expect.poll(() => lastLine(page)).toMatch(/PRINT 7L12/);
});

test("the 128K's menu takes the arrows though they are the joystick, and its editor's refusal is explained", async ({
  page,
}) => {
  await openPage(page, "?machine=128");
  await setOption(page, "Arrow keys are the joystick");
  await expectScreen(page, "Tape Loader");
  await expect(screen(page)).toBeFocused();
  // The text is on the screen a moment before the menu takes keys.
  await page.keyboard.type("10 print (1\n");
  await expect(caption(page)).toContainText("The red cursor shows where");
  await page.keyboard.type(")\n");
  await page.keyboard.press("F2");
  await expectScreen(page, "Renumber");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("Enter");
  await expectScreen(page, "Tape Loader");
});

test("in the editor, Enter after a new variable's name begins a line, and Tab takes a keyword", async ({ page }) => {
  await openPage(page);
  await toPrompt(page);
  await showPanel(page, "BASIC");
  const editor = page.getByRole("textbox", { name: "BASIC program" });
  await editor.click();
  await page.keyboard.type("10 PRINT sc");
  await expect(page.getByRole("option", { name: /SCREEN/ })).toBeVisible();
  // CodeMirror takes no choice in the first 75 ms of a list.
  await page.waitForTimeout(150);
  await page.keyboard.type("\n20 bor");
  await expect(page.getByRole("option", { name: /BORDER/ })).toBeVisible();
  await page.waitForTimeout(150);
  await page.keyboard.press("Tab");
  await expect(editor.locator(".cm-line")).toHaveText(["10 PRINT sc", "20 BORDER "]);
});

test("a gamepad's stick and buttons can be any keys", async ({ page }) => {
  await page.addInitScript(() => {
    const pad = { axes: [0, 0], buttons: Array.from({ length: 16 }, () => ({ pressed: false })) };
    Object.assign(window, { pad });
    navigator.getGamepads = () => [pad as unknown as Gamepad];
  });
  await openPage(page);
  await control(page, "Settings").click();
  await page.getByRole("combobox", { name: /^Joystick/ }).selectOption("keys");
  await page.getByRole("combobox", { name: "left", exact: true }).selectOption("z");
  await page.getByRole("combobox", { name: "B", exact: true }).selectOption("h");
  await page.keyboard.press("Escape");
  await openFile(page, "keys.bas", '10 PRINT AT 0,0;"[";INKEY$;"] ": GO TO 10');
  await page.evaluate('dispatchEvent(new Event("gamepadconnected")); pad.axes[0] = -1');
  await expectTopLine(page, "[z]");
  await page.evaluate("pad.axes[0] = 0; pad.buttons[1].pressed = true");
  await expectTopLine(page, "[h]");
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test(
    "the advice works on the keys that there are, which can delete, and outlive a reload",
    SLOW,
    async ({ page }) => {
      await openPage(page);
      await expect(caption(page)).toContainText("tap P, which gives PRINT, then a number and ENTER");
      await screen(page).tap();
      await expect(key(page, "DELETE")).toBeInViewport({ ratio: 1 });
      for (const name of ["P", "4", "7", "DELETE", "2", "ENTER"]) await key(page, name).tap();
      await expectTopLine(page, "42");
      await reloadPage(page);
      await expect(key(page, "P")).toBeVisible();
      await page.keyboard.press("1");
      await expect(caption(page)).toContainText('type print "hello"');
    },
  );

  test(
    "one thumb steers the touch joystick while another fires, and its buttons press keys",
    SLOW,
    async ({ page }) => {
      await openPage(page);
      await openFile(page, "stick.bas", '10 PRINT AT 0,0;IN 31;" ": IF INKEY$<>" " THEN GO TO 10\n20 PRINT "space"');
      await control(page, "Joystick").tap();
      await expect(page.locator(".zx-board")).toBeHidden();
      const stick = page.getByRole("img", { name: "Joystick" });
      for (const part of [screen(page), stick]) await expect(part).toBeInViewport({ ratio: 0.99 });
      expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

      const session = await page.context().newCDPSession(page);
      const touch = (type: "touchStart" | "touchMove" | "touchEnd", ...touchPoints: { x: number; y: number }[]) =>
        session.send("Input.dispatchTouchEvent", { type, touchPoints });
      const { x, y, width } = (await stick.boundingBox())!;
      const fire = { ...(await control(page, "FIRE").boundingBox())!, id: 1 };
      const thumb = (across: number, down: number) => ({ x: x + across * width, y: y + down * width, id: 0 });
      await touch("touchStart", thumb(0.9, 0.5));
      await expectTopLine(page, "1");
      await touch("touchMove", thumb(0.2, 0.2));
      await expectTopLine(page, "10");
      await touch("touchStart", thumb(0.2, 0.2), { ...fire, x: fire.x + 40, y: fire.y + 40 });
      await expectTopLine(page, "26");
      await touch("touchEnd");
      await expectTopLine(page, "0");
      await control(page, "SPACE").tap();
      await expectScreen(page, "space");
    },
  );
});

test("the Close button of Settings stays where it is while the dialog is filled", async ({ page }) => {
  await openPage(page);
  let release = () => {};
  const held = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.route("**/settings-dialog-*.js", (route) => held.then(() => route.continue()));
  await page.getByRole("button", { name: "Settings" }).click();
  const close = page.getByRole("dialog").getByRole("button", { name: "Close" });
  const before = await close.boundingBox();
  await expect(page.getByRole("heading", { name: "Picture" })).toHaveCount(0);
  release();
  await expect(page.getByRole("heading", { name: "Picture" })).toBeVisible();
  expect(await close.boundingBox()).toEqual(before);
});
