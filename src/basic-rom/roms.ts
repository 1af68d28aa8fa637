import { fromBase64 } from "../bytes.ts";
import { MODELS, type ModelId, type RomId } from "../ula/index.ts";

type Image = Promise<{ default: string }>;

// One module for each image, so that a page fetches only the ROMs of the machine that it runs.
const IMAGES: Readonly<Record<RomId, () => Image[]>> = {
  "48": () => [import("./images/48.ts")],
  "128": () => [import("./images/128-0.ts"), import("./images/128-1.ts")],
  plus2: () => [import("./images/plus2-0.ts"), import("./images/plus2-1.ts")],
  plus2a: () => [
    import("./images/plus2a-0.ts"),
    import("./images/plus2a-1.ts"),
    import("./images/plus2a-2.ts"),
    import("./images/plus2a-3.ts"),
  ],
  tc2048: () => [import("./images/tc2048.ts")],
  ts2068: () => [import("./images/ts2068-home.ts"), import("./images/ts2068-exrom.ts")],
};

/** The original ROMs of a model, in paging order. */
export async function loadRoms(model: ModelId): Promise<Uint8Array[]> {
  return (await Promise.all(IMAGES[MODELS[model].rom]())).map((image) => fromBase64(image.default));
}
