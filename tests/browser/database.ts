import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import type { Page } from "@playwright/test";

/** Records by store. A typed array is written as `{ typedArray, items }`. */
export type Stores = Record<string, object[]>;

export function readFixture(name: string) {
  return JSON.parse(String(gunzipSync(readFileSync(new URL(`fixtures/${name}.json.gz`, import.meta.url)))));
}

const FIRST_STORES = ["desks", "files", "shelf", "takes", "saves", "roms"];
/** The stores of each version of the database. */
const SCHEMAS = { 1: FIRST_STORES, 2: [...FIRST_STORES, "parts", "drafts", "recordings"] };

/** Makes the database as that version left it, from a blank page of the same site. */
export async function plant(page: Page, stores: Stores, settings?: string, version: 1 | 2 = 1) {
  await page.goto("./icon.svg");
  await page.evaluate(
    ({ json, settings, version, names }) => {
      if (settings) localStorage.setItem("jszx.settings", settings);
      const revive = (_key, value) => (value?.typedArray ? self[value.typedArray].from(value.items) : value);
      const stores = JSON.parse(json, revive);
      const opening = indexedDB.open("jszx", version);
      opening.onupgradeneeded = () => {
        for (const name of names) {
          const store = opening.result.createObjectStore(name, { keyPath: "id" });
          for (const record of stores[name] ?? []) store.put(record);
        }
      };
      return new Promise((resolve) => {
        opening.onsuccess = () => resolve(opening.result.close());
      });
    },
    { json: JSON.stringify(stores), settings, version, names: SCHEMAS[version] },
  );
}
