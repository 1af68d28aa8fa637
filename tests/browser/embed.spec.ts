import { readFileSync } from "node:fs";
import { test as base, expect, type Page } from "@playwright/test";
import { zipSync } from "fflate";
import { expectScreen } from "./helpers.ts";
import { SITE } from "./site.ts";
import { hostFolder, type StaticHost } from "./static-host.ts";
import { expectTopLine, listTape, SLOW } from "./steps.ts";

const read = (path: string) => readFileSync(new URL(`../../${path}`, import.meta.url));
/** The manual's own examples are what is tested. */
const [, POLICY, SERVICE_WORKER] = [...String(read("docs/embedding.md")).matchAll(/```\w*\n([^`]|`(?!``))*```/g)].map(
  ([block]) => block.split("\n").slice(1, -1).join("\n"),
);

/** A club's site, at another origin than the page's, with its own copy of jszx in a folder. */
const test = base.extend<{ club: StaticHost }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  club: async ({}, use) => {
    const club = await hostFolder(SITE, 0);
    for (const [name, bytes] of [...club.files]) if (club.files.delete(name)) club.files.set(`jszx/${name}`, bytes);
    club.files.set("side-b.tzx", read("tapes/list-3.5.tzx"));
    await use(club);
    club.close();
  },
});

async function visit(page: Page, club: StaticHost, script: string, attributes = 'tape="side-b.tzx" load="HANGMAN"') {
  const html = `<!doctype html><script src="${script}"></script><jszx-spectrum ${attributes}></jszx-spectrum>`;
  club.files.set("index.html", Buffer.from(html));
  await page.goto(club.address);
}

async function winHangman(page: Page) {
  await expectTopLine(page, "-----");
  await page.getByRole("application").click();
  await page.keyboard.type("aple");
  await expectScreen(page, "SUCCESS");
}

test(
  "the documented Content-Security-Policy is enough, and the element names what a stricter one lacks",
  SLOW,
  async ({ page, club, baseURL }) => {
    const policy = `default-src 'none'; ${POLICY.replaceAll("JSZX", new URL(baseURL!).origin)}`;
    const complaints: string[] = [];
    page.on("console", (message) => /Content.Security.Policy/.test(message.text()) && complaints.push(message.text()));
    club.headers["content-security-policy"] = policy;
    await visit(page, club, `${baseURL}embed.js`);
    await winHangman(page);
    await page.getByRole("button", { name: "Keyboard" }).click();
    await page.keyboard.type('xlprint "on paper"\n');
    await expect(page.locator(".paper canvas")).toHaveText("on paper");
    expect(complaints).toEqual([]);

    for (const [source, need] of [
      ["'wasm-unsafe-eval'", /needs 'wasm-unsafe-eval' in script-src/],
      ["blob:", /needs blob: http\S+ in worker-src/],
      ["'self'", /needs http\S+ in connect-src/],
    ] as const) {
      club.headers["content-security-policy"] = policy.replace(source, "");
      await page.reload();
      await expect(page.getByRole("alert")).toHaveText(need);
    }
  },
);

test("the element says so when the rest of jszx cannot be loaded", async ({ page, club }) => {
  for (const name of club.files.keys()) if (name.startsWith("jszx/assets/")) club.files.delete(name);
  await visit(page, club, "jszx/embed.js");
  await expect(page.getByText("jszx could not be loaded.")).toBeVisible();
});

test("an embedded ZIP starts the program that is named, or else the first, and never asks", async ({ page, club }) => {
  club.files.set("both.zip", Buffer.from(zipSync({ "a.tap": listTape(), "b.tap": listTape() })));
  await visit(page, club, "jszx/embed.js", 'tape="both.zip"');
  await expectScreen(page, "THE INSTRUCTIONS");
  club.files.set("both.zip", Buffer.from(zipSync({ "a.tap": read("tapes/cmsc201.tap"), "b.tap": listTape() })));
  await visit(page, club, "jszx/embed.js", 'tape="both.zip" load="HANGDATA"');
  await expectScreen(page, "MAKE A WORD LIST");
});

test.describe("with the manual's service worker", () => {
  test.use({ serviceWorkers: "allow" });

  test("a club's page works offline", SLOW, async ({ page, club }) => {
    club.files.set("offline.js", Buffer.from(SERVICE_WORKER));
    await visit(page, club, "jszx/embed.js");
    await page.evaluate(async () => {
      await navigator.serviceWorker.register("offline.js");
      await navigator.serviceWorker.ready;
    });
    club.close();
    await page.reload();
    await winHangman(page);
  });
});
