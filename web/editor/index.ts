import type { Host } from "../host.ts";
import { DRAFT_KEY, readDraft } from "./draft.ts";
import "./editor.css";
import { EditorPanel } from "./panel.ts";

let mounted: Promise<EditorPanel> | undefined;

export async function mountEditor(container: HTMLElement, host: Host): Promise<void> {
  mounted = host.recall(DRAFT_KEY).then((stored) => new EditorPanel(host, readDraft(stored)));
  container.replaceChildren((await mounted).element);
}

/** Shows a listing in the editor, so that its errors can be mended. */
export async function editListing(host: Host, bytes: Uint8Array, name: string): Promise<void> {
  await host.showPanel("editor");
  const { decodeListing } = await import("../files/decode-listing.ts");
  (await mounted)?.showListing(decodeListing(bytes, name));
}
