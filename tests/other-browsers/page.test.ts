import { execFileSync } from "node:child_process";
import { By, Key, until, type WebDriver } from "selenium-webdriver";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { SITE } from "../browser/site.ts";
import { hostFolder, type StaticHost } from "../browser/static-host.ts";
import { lacks } from "../needs.ts";
import { BROWSERS, openBrowser } from "./drivers.ts";

const PATIENCE = { timeout: 60_000, interval: 100 };

/** Runs in the page: the boxes of the parts that must nest. */
const BOXES = `return Object.fromEntries(["html", ".case", ".well", ".screen", ".toolbar", ".side", ".keys"].map(
  (name) => [name, document.querySelector(name).getBoundingClientRect().toJSON()]))`;

/** Runs in the page: when the machine was last stored. */
const LAST_STORED = `const done = arguments[0];
  indexedDB.open("jszx").onsuccess = ({ target: { result: database } }) => {
    database.transaction("desks").objectStore("desks").getAll().onsuccess = ({ target: { result } }) => {
      database.close();
      done(Math.max(0, ...result.map(({ time }) => time)));
    };
  };`;

const isInside = (inner, outer) =>
  inner.left > outer.left - 1 &&
  inner.right < outer.right + 1 &&
  inner.top > outer.top - 1 &&
  inner.bottom < outer.bottom + 1;
const overlaps = (one, other) =>
  one.left < other.right - 1 && other.left < one.right - 1 && one.top < other.bottom - 1 && other.top < one.bottom - 1;

for (const browser of BROWSERS) {
  describe.skipIf(lacks(...browser.programs, "xdotool", "setxkbmap"))(`in ${browser.name}`, () => {
    let host: StaticHost;
    let session: Awaited<ReturnType<typeof openBrowser>>;
    let driver: WebDriver;

    beforeAll(async () => {
      host = await hostFolder(SITE, 0);
      session = await openBrowser(browser);
      driver = session.driver;
    }, 180_000);

    afterAll(async () => {
      await session?.close();
      host?.close();
    });

    const find = (css) => driver.wait(until.elementLocated(By.css(css)), PATIENCE.timeout);
    const click = async (css) => (await find(css)).click();
    const type = (text) => driver.actions().sendKeys(text).perform();
    const run = (program, ...options) => execFileSync(program, options, { env: session.environment });
    const screenText = () => driver.executeScript('return document.querySelector(".screen-text").textContent');
    const expectScreen = (text) => expect.poll(screenText, PATIENCE).toContain(text);

    async function open(path = "") {
      await driver.manage().window().setRect({ x: 0, y: 0, width: 1366, height: 900 });
      await driver.get(host.address + path);
    }

    async function openPage() {
      await open();
      await find("body[data-ready]");
    }

    test("Hangman is begun, outlives a reload and is won", async () => {
      await openPage();
      await click('[aria-label="Run HANGMAN"]');
      await expectScreen("-----");
      await type("zp");
      await expectScreen("-PP--");
      const guessed = Date.now();
      await expect.poll(() => driver.executeAsyncScript(LAST_STORED), PATIENCE).toBeGreaterThan(guessed);
      await driver.navigate().refresh();
      await find("body[data-ready]");
      await expectScreen("-PP--");
      await type("ale");
      await expectScreen("SUCCESS");
    });

    test("after Settings, a German keyboard's dead ^ reaches BASIC", async () => {
      await openPage();
      await click('[aria-label="Reset"]');
      await expectScreen("1982 Sinclair Research");
      await click('[aria-label="Settings"]');
      await click('dialog [aria-label="Close"]');
      await type("print 2");
      await expectScreen("PRINT 2");
      // WebDriver has no dead keys, so this one comes through the X server. 49 is the key to the left of 1.
      run("setxkbmap", "de");
      run("xdotool", "mousemove", "300", "400", "click", "1", "key", "49", "key", "5");
      await expectScreen("PRINT 2↑5");
      run("setxkbmap", "us");
      await type(Key.RETURN);
      await expectScreen("32");
    });

    test.each([
      [1590, 1050],
      [1366, 900],
      [1000, 700],
      [600, 1000],
    ])("in a window of %i by %i the picture fills its case and stays in it", async (width, height) => {
      await openPage();
      await driver.manage().window().setRect({ width, height });
      await expect.poll(() => driver.executeScript("return outerWidth"), PATIENCE).toBe(width);
      const faults = async () => {
        const box = await driver.executeScript(BOXES);
        const screen = box[".screen"];
        const well = box[".well"];
        const checks = {
          "the well is in the case": isInside(well, box[".case"]),
          "the well is in the middle": Math.abs(well.left + well.right - box[".case"].left - box[".case"].right) < 2,
          "the picture is in the well": isInside(screen, well),
          "the picture fills the well": Math.max(screen.width / well.width, screen.height / well.height) > 0.9,
          "the picture is 4:3": Math.abs(screen.width / screen.height - 4 / 3) < 0.01,
          "the controls are in the case": isInside(box[".toolbar"], box[".case"]),
          "the panel is clear of the case": !overlaps(box[".side"], box[".case"]),
          "the keyboard is clear of the picture": !overlaps(box[".keys"], screen),
          "nothing scrolls sideways": await driver.executeScript("return document.body.scrollWidth <= innerWidth"),
        };
        return Object.keys(checks).filter((name) => !checks[name]);
      };
      const expectNoFaults = () => expect.poll(faults, { ...PATIENCE, timeout: 15_000 }).toEqual([]);
      await expectNoFaults();
      // With the on-screen keyboard, and without it.
      for (let turn = 0; turn < 2; turn++) {
        await (await driver.findElement(By.xpath('//button[span="Keyboard"]'))).click();
        await expectNoFaults();
      }
    });

    test("an embedded machine plays Hangman under a strict policy, and names what a stricter one lacks", async () => {
      const tape = [...host.files.keys()].find((name) => /list-3\.5.*\.tzx$/.test(name));
      const element = `<jszx-spectrum tape="${tape}" load="HANGMAN"></jszx-spectrum>`;
      host.files.set("club.html", Buffer.from(`<!doctype html><script src="embed.js"></script>${element}`));
      const policy = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'; connect-src 'self'";
      host.headers["content-security-policy"] = policy;
      await open("club.html");
      const text = () =>
        driver.executeScript('return document.querySelector("jszx-spectrum").shadowRoot?.textContent ?? ""');
      await expect.poll(text, PATIENCE).toContain("-----");
      await click("jszx-spectrum");
      await type("aple");
      await expect.poll(text, PATIENCE).toContain("SUCCESS");
      host.headers["content-security-policy"] = policy.replace("'wasm-unsafe-eval'", "");
      await open("club.html?again");
      await expect.poll(text, PATIENCE).toMatch(/could not start.*'wasm-unsafe-eval'/);
    });
  });
}
