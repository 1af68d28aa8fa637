import { readdirSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join, sep } from "node:path";
import { gzipSync } from "node:zlib";

// Everything is served from a sub-path, which shows that the page needs no particular address.
export const SUB_PATH = "/some/club/";

const TYPES: Readonly<Record<string, string>> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".wasm": "application/wasm",
};

export interface StaticHost {
  readonly address: string;
  /** What it serves, by the path under `address`. A test may change them, as a deploy does. */
  readonly files: Map<string, Buffer>;
  /** Headers for every file. */
  readonly headers: Record<string, string>;
  /** If set, every request is answered with this status. */
  failWith?: number;
  /** The gzipped size of each file that has been asked for. */
  readonly sent: ReadonlyMap<string, number>;
  close(): void;
}

/** Serves a folder on loopback as a plain static host does: gzipped, readable by other sites, and nothing more. */
export async function hostFolder(folder: string, port: number): Promise<StaticHost> {
  const files = new Map<string, Buffer>();
  for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
    const path = join(folder, name);
    if (statSync(path).isFile()) files.set(name.replaceAll(sep, "/"), readFileSync(path));
  }
  const zipped = new WeakMap<Buffer, Buffer>();
  const sent = new Map<string, number>();
  const server = createServer(({ url = "" }, response) => {
    const path = url.split("?")[0]!.replace(/\/$/, "/index.html");
    const file = path.startsWith(SUB_PATH) && files.get(path.slice(SUB_PATH.length));
    if (host.failWith || !file) return response.writeHead(host.failWith ?? 404).end("No such luck");
    const body = zipped.get(file) ?? gzipSync(file);
    zipped.set(file, body);
    sent.set(path, body.length);
    const type = TYPES[extname(path)] ?? "application/octet-stream";
    return response.writeHead(200, { "content-type": type, "content-encoding": "gzip", ...host.headers }).end(body);
  });
  await new Promise<void>((resolve, reject) => server.once("error", reject).listen(port, "127.0.0.1", resolve));
  const host: StaticHost = {
    address: `http://127.0.0.1:${(server.address() as AddressInfo).port}${SUB_PATH}`,
    files,
    headers: { "access-control-allow-origin": "*" },
    sent,
    close: () => server.close().closeAllConnections(),
  };
  return host;
}
