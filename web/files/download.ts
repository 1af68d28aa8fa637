import { el } from "../ui/index.ts";

const REVOKE_AFTER_MS = 60_000;

export function blobOf(data: Uint8Array | string): Blob {
  return new Blob([data as BlobPart]);
}

export function download(name: string, data: Uint8Array | string | Blob): void {
  const href = URL.createObjectURL(data instanceof Blob ? data : blobOf(data));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), REVOKE_AFTER_MS);
}
