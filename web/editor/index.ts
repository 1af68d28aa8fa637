import type { Host } from "../host.ts";
import "./editor.css";
import { EditorPanel } from "./panel.ts";

let mounted: EditorPanel | undefined;

export function mountEditor(container: HTMLElement, host: Host): void {
  mounted = new EditorPanel(host);
  container.replaceChildren(mounted.element);
}

/** Shows a listing in the editor, so that its errors can be mended. */
export async function editListing(host: Host, bytes: Uint8Array, name: string): Promise<void> {
  await host.showPanel("editor");
  const { decodeListing } = await import("../files/decode-listing.ts");
  mounted?.showListing(decodeListing(bytes, name));
}
