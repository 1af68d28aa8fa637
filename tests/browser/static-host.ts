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
};

export interface StaticHost {
  readonly address: string;
  /** The gzipped size of each file that has been asked for. */
  readonly sent: ReadonlyMap<string, number>;
  close(): void;
}

/** Serves a folder on loopback as a plain static host does: gzipped, readable by other sites, and nothing more. */
export async function hostFolder(folder: string, port: number): Promise<StaticHost> {
  const files = new Map<string, Buffer>();
  for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
    const path = join(folder, name);
    if (statSync(path).isFile()) files.set(SUB_PATH + name.replaceAll(sep, "/"), gzipSync(readFileSync(path)));
  }
  const sent = new Map<string, number>();
  const server = createServer(({ url = "" }, response) => {
    const path = url.split("?")[0]!.replace(/\/$/, "/index.html");
    const body = files.get(path);
    if (body) sent.set(path, body.length);
    const headers = {
      "content-type": TYPES[extname(path)] ?? "application/octet-stream",
      "content-encoding": "gzip",
      "access-control-allow-origin": "*",
    };
    response.writeHead(body ? 200 : 404, body ? headers : {}).end(body);
  });
  await new Promise<void>((resolve, reject) => server.once("error", reject).listen(port, "127.0.0.1", resolve));
  return {
    address: `http://127.0.0.1:${(server.address() as AddressInfo).port}${SUB_PATH}`,
    sent,
    close: () => server.close().closeAllConnections(),
  };
}
