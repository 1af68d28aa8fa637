// Rebuilds the tape images from their sources: npx tsx tapes/build.ts
import { writeFileSync } from "node:fs";
import { buildImages } from "./images.ts";

for (const [name, bytes] of Object.entries(await buildImages())) {
  writeFileSync(new URL(name, import.meta.url), bytes);
  console.log(`${name}: ${bytes.length} bytes`);
}
