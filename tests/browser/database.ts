import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import type { Page } from "@playwright/test";

/** Records by store. A typed array is written as `{ typedArray, items }`. */
export type Stores = Record<string, object[]>;

export function readFixture(name: string) {
  return JSON.parse(String(gunzipSync(readFileSync(new URL(`fixtures/${name}.json.gz`, import.meta.url)))));
}

/** Makes the database as version 1 left it, from a blank page of the same site. */
export async function plant(page: Page, stores: Stores, settings?: string) {
  await page.goto("./icon.svg");
  await page.evaluate(
    ([json, settings]) => {
      if (settings) localStorage.setItem("jszx.settings", settings);
      const revive = (_key, value) => (value?.typedArray ? self[value.typedArray].from(value.items) : value);
      const stores = JSON.parse(json!, revive);
      const opening = indexedDB.open("jszx", 1);
      opening.onupgradeneeded = () => {
        for (const name of ["desks", "files", "shelf", "takes", "saves", "roms"]) {
          const store = opening.result.createObjectStore(name, { keyPath: "id" });
          for (const record of stores[name] ?? []) store.put(record);
        }
      };
      return new Promise((resolve) => {
        opening.onsuccess = () => resolve(opening.result.close());
      });
    },
    [JSON.stringify(stores), settings],
  );
}
