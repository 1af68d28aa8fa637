import { test as base, expect, type Page } from "@playwright/test";
import { expectScreen, openFile, reloadPage, runProgram, showPanel } from "./helpers.ts";
import { SITE } from "./site.ts";
import { hostFolder, type StaticHost } from "./static-host.ts";
import { SLOW } from "./steps.ts";

const test = base.extend<{ host: StaticHost }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  host: async ({}, use) => {
    const host = await hostFolder(SITE, 0);
    await use(host);
    host.close();
  },
});

test.use({ serviceWorkers: "allow" });

async function visit(page: Page, host: StaticHost) {
  await page.goto(host.address);
  await page.waitForFunction(() => navigator.serviceWorker.controller !== null);
}

async function winHangman(page: Page) {
  await runProgram(page, "HANGMAN");
  await expectScreen(page, "-----");
  await page.keyboard.type("aple");
  await expectScreen(page, "SUCCESS");
}

function buildOf(host: StaticHost): { version: string; extras: string[] } {
  return JSON.parse(/^const BUILD = (.*);/.exec(String(host.files.get("sw.js")))![1]);
}

/** Puts up a build in which every script has another name, and takes the old one down. */
function deploy(host: StaticHost) {
  const { version } = buildOf(host);
  const scripts = [...host.files.keys()].flatMap((path) => /^assets\/(.*)\.js$/.exec(path)?.[1] ?? []);
  const names = new RegExp(`(${scripts.join("|")})\\.js`, "g");
  const renamed = (text: string) => text.replace(names, "$1-2.js").replace(version, "second");
  for (const [path, bytes] of [...host.files]) {
    host.files.delete(path);
    const isText = /\.(js|html)$/.test(path);
    host.files.set(renamed(path), isText ? Buffer.from(renamed(bytes.toString("latin1")), "latin1") : bytes);
  }
}

/** Has the browser look for a new build, and gives the state in which its worker ends. */
function update(page: Page) {
  return page.evaluate(async () => {
    const { installing, waiting, active } = await (await navigator.serviceWorker.ready).update();
    const worker = (installing ?? waiting ?? active)!;
    while (worker.state !== "activated" && worker.state !== "redundant") {
      await new Promise((resolve) => worker.addEventListener("statechange", resolve, { once: true }));
    }
    return worker.state;
  });
}

const pageScript = (page: Page) => page.locator("script[type=module]").getAttribute("src");

test("a first visit transfers under 400 KB, after which the page works with its host failing or gone", async ({
  page,
  context,
  host,
}) => {
  // However long this takes, the visit is to be one that was too short for the extras.
  for (const name of buildOf(host).extras) host.files.delete(name);
  await visit(page, host);
  expect([...host.sent.values()].reduce((sum, size) => sum + size)).toBeLessThan(400_000);
  const manifest = await (await context.newCDPSession(page)).send("Page.getAppManifest");
  expect(manifest.errors).toEqual([]);
  expect(JSON.parse(manifest.data!).display).toBe("standalone");

  host.failWith = 503;
  await reloadPage(page);
  host.close();
  await reloadPage(page);
  await winHangman(page);
  await openFile(page, "offline.bas", '10 PRINT "no wires"');
  await expectScreen(page, "no wires");

  // The worker needs the 128K's ROM for this one, and the page needs the editor.
  await openFile(page, "music.bas", '10 PLAY "abc"');
  await expect(page.getByRole("alert")).toContainText("Go online, then reload the page.");
  await page.getByRole("button", { name: "Dismiss" }).click();
  await showPanel(page, "BASIC");
  await expect(page.getByRole("alert")).toContainText("Go online, then reload the page.");
});

test("the other machines are stored though the visitor has already left", SLOW, async ({ page, context, host }) => {
  await visit(page, host);
  await page.goto(`${host.address}icon.svg`);
  const { extras } = buildOf(host);
  expect(extras.length).toBeGreaterThan(5);
  const isStored = (names: string[]) => Promise.all(names.map(async (name) => Boolean(await caches.match(name))));
  await expect.poll(() => page.evaluate(isStored, extras)).not.toContain(false);
  host.close();
  const later = await context.newPage();
  await later.goto(`${host.address}?machine=128`);
  await expectScreen(later, "128 BASIC");
});

test(
  "after a deploy to a host with max-age, the whole of the new build works offline",
  SLOW,
  async ({ page, host }) => {
    host.headers["cache-control"] = "max-age=600";
    await visit(page, host);
    const oldPage = host.files.get("index.html")!;
    deploy(host);
    const newPage = host.files.get("index.html")!;

    // A host's own cache may lag too.
    host.files.set("index.html", oldPage);
    expect(await update(page)).toBe("redundant");
    host.files.set("index.html", newPage);
    expect(await update(page)).toBe("activated");

    host.close();
    await reloadPage(page);
    expect(await pageScript(page)).toMatch(/-2\.js$/);
    await winHangman(page);
    await showPanel(page, "BASIC");
    await expect(page.getByRole("textbox", { name: "BASIC program" })).toContainText("PLAY HANGDATA");
  },
);
