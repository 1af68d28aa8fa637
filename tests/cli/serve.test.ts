import { mkdirSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { expect, it, onTestFinished } from "vitest";
import { servePage } from "../../src/cli/server.ts";
import { scratch } from "./jszx.ts";

async function serving(name) {
  const path = scratch();
  mkdirSync(path("site/assets"), { recursive: true });
  writeFileSync(path("site/index.html"), "<title>page</title>");
  writeFileSync(path("site/assets/a.js"), "export {}");
  writeFileSync(path(name ?? "private.txt"), "the tape");
  const { address, server } = await servePage(path("site"), name && path(name), 0);
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  return { address, server, path };
}

const statusOf = (address, options) =>
  new Promise((resolve) => get(address, options, (response) => resolve(response.resume().statusCode)));

it("serves the page on loopback, with the file in its deck", async () => {
  const { address, server } = await serving("50% #1?.tap");
  expect(server.address().address).toBe("127.0.0.1");
  const page = await fetch(new URL("/", address));
  expect([page.url, await page.text()]).toEqual([address, "<title>page</title>"]);
  const tape = await fetch(new URL(new URL(address).searchParams.get("tape"), address));
  expect(await tape.text()).toBe("the tape");
  expect((await fetch(new URL("assets/a.js", address))).headers.get("content-type")).toMatch(/^text\/javascript/);
});

it("gives out nothing but the page, and only under loopback's names", async () => {
  const { address } = await serving();
  for (const path of ["/../private.txt", "/%2e%2e/private.txt", "/%", "/assets"]) {
    expect(await statusOf(address, { path })).toBe(404);
  }
  expect(await statusOf(address, { headers: { host: "club.example" } })).toBe(403);
  expect(await statusOf(address, {})).toBe(200);
});

it("says so when the port is taken", async () => {
  const { server, path } = await serving();
  await expect(servePage(path("site"), undefined, server.address().port)).rejects.toThrow(/in use.*--port/);
});
