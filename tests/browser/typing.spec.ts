import AxeBuilder from "@axe-core/playwright";
import { expect, type Page, test } from "@playwright/test";
import { keywords } from "../../src/basic-rom/language/index.ts";
import { expectScreen, openPage, runProgram, screenText, toPrompt } from "./helpers.ts";
import { expectTopLine, PHONE, SLOW } from "./steps.ts";

const key = (page: Page, name: string) => page.locator(".zx-board").getByRole("button", { name, exact: true });
const keysDown = (page: Page) => page.locator(".zx-key.down").evaluateAll((keys) => keys.map((one) => one.ariaLabel));
const showKeyboard = (page: Page) => page.getByRole("button", { name: "Keyboard", exact: true }).click();

async function atPrompt(page: Page, settings: Record<string, string | boolean> = {}) {
  await openPage(page);
  if (Object.keys(settings).length > 0) {
    await page.getByRole("button", { name: "Settings" }).click();
    for (const [label, value] of Object.entries(settings)) {
      const name = new RegExp(`^${label}`);
      if (value === true) await page.getByRole("switch", { name }).check();
      else await page.getByRole("combobox", { name }).selectOption(String(value));
    }
    await page.keyboard.press("Escape");
  }
  await toPrompt(page);
}

test("a ten-line program that is typed at 30 ms a key runs", async ({ page }) => {
  await atPrompt(page);
  const program = [
    "10 rem Bees",
    "20 let t=0",
    "30 for i=1 to 11",
    "40 go sub 90",
    "50 next i",
    '60 print "Sum: ";t;',
    "70 beep .1,2",
    "80 stop",
    "90 if i<>2 then let t=t+i",
    "100 return",
  ];
  await page.keyboard.type(`${program.join("\n")}\nrun\n`, { delay: 30 });
  await expectScreen(page, "9 STOP statement, 80:1");
  await expectTopLine(page, "Sum: 64");
});

test("every keyword is entered by spelling it", SLOW, async ({ page }) => {
  await openPage(page);
  const names = keywords("48").map(({ name }) => name);
  // REM goes last, as it makes a remark of whatever follows.
  const waiting = [...names.filter((name) => name !== "REM"), "REM"];
  while (waiting.length > 0) {
    const line = waiting.splice(0, 23).join(":");
    await toPrompt(page);
    // Letters would stay in lower case, so only a keyword can appear in capitals.
    await page.keyboard.type(line.toLowerCase());
    const shown = async () => (await screenText(page)).replace(/\s/g, "");
    await expect.poll(shown, { intervals: [50] }).toContain(line.replaceAll(" ", ""));
  }
});

test("Backspace, arrows, paste and Escape do what they do elsewhere", async ({ page }) => {
  await atPrompt(page);
  await page.keyboard.type("prinr");
  await page.keyboard.press("Backspace");
  await page.keyboard.type("t 13");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.type("2\n");
  await expectTopLine(page, "123");
  await page.locator(".screen").evaluate((screen) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "cls : print “pasted”: pause 0: stop\r\n");
    screen.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  });
  await expectTopLine(page, "pasted");
  await page.keyboard.press("Escape");
  await expectScreen(page, "BREAK");
});

test("Hangman loses none of a burst of keys", async ({ page }) => {
  await openPage(page);
  await runProgram(page, "HANGMAN");
  await expectScreen(page, "-----");
  await page.keyboard.type("zqalep");
  await expectScreen(page, "SUCCESS");
});

test("authentic mode holds chords, and no key sticks when the focus goes", async ({ page }) => {
  await atPrompt(page, { Typing: "authentic" });
  await showKeyboard(page);
  await page.keyboard.press("KeyP");
  await expectScreen(page, "PRINT");
  await page.keyboard.down("ShiftRight");
  await page.keyboard.down("KeyK");
  await expectScreen(page, "PRINT +");
  await expect.poll(() => keysDown(page)).toEqual(["K", "SYMBOL SHIFT"]);
  await page.evaluate(() => window.dispatchEvent(new Event("blur")));
  await expect.poll(() => keysDown(page)).toEqual([]);
});

test("a gamepad and the arrow keys are a Kempston joystick", async ({ page }) => {
  await page.addInitScript(() => {
    const pad = { axes: [0, 0], buttons: [{ pressed: false }] };
    Object.assign(window, { pad });
    navigator.getGamepads = () => [null, pad as unknown as Gamepad];
  });
  await atPrompt(page, { "Arrow keys": true });
  await page.keyboard.type('1 print at 0,0;in 31;" ": go to 1\nrun\n');
  await expectTopLine(page, "0");
  await page.keyboard.down("ArrowUp");
  await expectTopLine(page, "8");
  await page.evaluate(() => window.dispatchEvent(new Event("gamepadconnected")));
  await page.evaluate("pad.axes[0] = 0.9; pad.buttons[0].pressed = true");
  await expectTopLine(page, "25");
});

test("the arrow keys can be a Sinclair joystick", async ({ page }) => {
  await atPrompt(page, { Joystick: "sinclair1", "Arrow keys": true });
  await page.keyboard.type("1 print at 0,0;inkey$: go to 1\nrun\n");
  await page.keyboard.down("ArrowUp");
  await expectTopLine(page, "9");
});

test("the finder shows the keys for BEEP, and pressing them with latched shifts gives it", async ({ page }) => {
  await atPrompt(page);
  await showKeyboard(page);
  await expect(page.getByRole("img", { name: /^Cursor K/ })).toBeVisible();
  await page.getByRole("searchbox", { name: "Find a keyword" }).fill("beep");
  await expect(page.locator(".zx-answer")).toHaveText("BEEP CAPS + SYMBOL then SYMBOL + Z");
  await expect(page.locator(".zx-key.wanted")).toHaveCount(3);
  expect((await new AxeBuilder({ page }).include(".zx-keyboard").analyze()).violations).toEqual([]);
  for (const name of ["CAPS SHIFT", "SYMBOL SHIFT"]) await key(page, name).click();
  await expect(page.getByRole("img", { name: /^Cursor E/ })).toBeVisible();
  await key(page, "SYMBOL SHIFT").click();
  await expect(key(page, "SYMBOL SHIFT")).toHaveAttribute("aria-pressed", "true");
  await key(page, "Z").press("Enter");
  await expectScreen(page, "BEEP");
  await expect(key(page, "SYMBOL SHIFT")).toHaveAttribute("aria-pressed", "false");
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("Hangman is won by touch, with the screen and every key in view", async ({ page }) => {
    await openPage(page);
    await page.getByRole("button", { name: "Run HANGMAN", exact: true }).tap();
    await expectScreen(page, "-----");
    for (const part of [".screen", ".zx-board"]) await expect(page.locator(part)).toBeInViewport({ ratio: 0.99 });
    for (const letter of "AZPLE") await key(page, letter).tap();
    await expectScreen(page, "SUCCESS");
    expect(await page.evaluate(() => visualViewport!.scale)).toBe(1);
  });

  test("one finger holds a shift while another types", async ({ page }) => {
    await openPage(page);
    await showKeyboard(page);
    await toPrompt(page);
    const session = await page.context().newCDPSession(page);
    const point = async (name: string, id: number) => {
      const box = (await key(page, name).boundingBox())!;
      return { x: box.x + box.width / 2, y: box.y + box.height / 2, id };
    };
    await key(page, "Z").scrollIntoViewIfNeeded();
    const shift = await point("SYMBOL SHIFT", 0);
    await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [shift] });
    for (const name of ["K", "L"]) {
      const finger = await point(name, 1);
      await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [shift, finger] });
      await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [finger] });
    }
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await key(page, "1").tap();
    await expectScreen(page, "+=1");
  });
});
