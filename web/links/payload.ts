import { JszxError } from "../../src/index.ts";
import { blobOf } from "../files/download.ts";

const PAYLOAD_LIMIT = 1 << 20;
/** Fed in small pieces, the inflater can never get far past the limit. */
const PIECE = 1024;

/** A file as text for an address: zlib, whose checksum shows a link that was cut short, then base64url. */
export async function pack(bytes: Uint8Array): Promise<string> {
  if (bytes.length > PAYLOAD_LIMIT) {
    throw new JszxError("This is too big for a link, which holds at most 1 MB. Download it and send the file instead.");
  }
  const packed = await new Response(blobOf(bytes).stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const text = Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join("");
  return btoa(text).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function unpack(text: string): Promise<Blob> {
  const chunks: BlobPart[] = [];
  let size = 0;
  try {
    const reader = piecesOf(text).pipeThrough(new DecompressionStream("deflate")).getReader();
    while (size <= PAYLOAD_LIMIT) {
      const { done, value } = await reader.read();
      if (done) return new Blob(chunks);
      chunks.push(value);
      size += value.length;
    }
  } catch {
    throw new JszxError("This link is broken: it has been cut short or altered. Ask for it again, and copy all of it.");
  }
  throw new JszxError("This link unpacks to more than 1 MB, which is the limit. Ask for the file itself instead.");
}

function piecesOf(text: string): ReadableStream<BufferSource> {
  const bytes = Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (char) => char.charCodeAt(0));
  let at = 0;
  return new ReadableStream({
    pull(controller: ReadableStreamDefaultController<BufferSource>): void {
      if (at < bytes.length) controller.enqueue(bytes.subarray(at, at + PIECE));
      else controller.close();
      at += PIECE;
    },
  });
}
