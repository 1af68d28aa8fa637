import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, extname, join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { JszxError } from "../index.ts";
import { readInput } from "./files.ts";

const LOOPBACK = "127.0.0.1";
/** Browsers keep storage by port, so a steady one lets people find their work again. */
const USUAL_PORT = 1982;
const PORTS_TO_TRY = 20;
/** A recording may be this large. */
const LARGEST_FILE = 2 ** 31;

const TEXT_TYPES: Readonly<Record<string, string>> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".json": "application/json",
  ".webmanifest": "application/manifest+json",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
};

interface Resource {
  readonly type: string;
  readonly body: Uint8Array;
  readonly gzipped?: Uint8Array;
}

/** The built page: beside the bundled command, or in dist/ when run from source. */
export function findPage(): string {
  const folders = ["./web/", "../web/", "../../dist/web/"].map((path) => fileURLToPath(new URL(path, import.meta.url)));
  const folder = folders.find((candidate) => existsSync(join(candidate, "index.html")));
  if (folder) return folder;
  throw new JszxError("The page has not been built. Run 'npm run build' first.");
}

/** Everything is read at the start, so no request ever names a file. */
function readSite(folder: string): Map<string, Resource> {
  const site = new Map<string, Resource>();
  for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
    if (!statSync(join(folder, name)).isFile()) continue;
    const body = readFileSync(join(folder, name));
    const textType = TEXT_TYPES[extname(name)];
    const type = textType ?? (name.endsWith(".png") ? "image/png" : "application/octet-stream");
    site.set(`/${name.replaceAll(sep, "/")}`, { type, body, gzipped: textType ? gzipSync(body) : undefined });
  }
  return site;
}

function decodedPath(url: string): string | undefined {
  try {
    return decodeURIComponent(url.split("?")[0]!);
  } catch {
    return undefined;
  }
}

function answer(site: Map<string, Resource>, start: string, request: IncomingMessage, response: ServerResponse): void {
  const refuse = (status: number, reason: string): void => {
    response.writeHead(status, { "content-type": TEXT_TYPES[".txt"] }).end(`${reason}\n`);
  };
  const path = decodedPath(request.url ?? "/");
  const resource = path === undefined ? undefined : site.get(path === "/" ? "/index.html" : path);
  // Another site could point a name of its own at loopback, and read the user's file through it.
  if (!/^(127\.0\.0\.1|\[::1\]|([\w-]+\.)*localhost)(:\d+)?$/i.test(request.headers.host ?? "")) {
    refuse(403, "Open this page as localhost or 127.0.0.1.");
  } else if (request.method !== "GET" && request.method !== "HEAD") refuse(405, "This server only gives out files.");
  else if (request.url === "/" && start !== "/") response.writeHead(302, { location: start }).end();
  else if (!resource) refuse(404, "There is no such file.");
  else {
    const gzipped = /\bgzip\b/.test(String(request.headers["accept-encoding"])) ? resource.gzipped : undefined;
    const body = gzipped ?? resource.body;
    if (gzipped) response.setHeader("content-encoding", "gzip");
    response.writeHead(200, {
      "content-type": resource.type,
      "content-length": body.length,
      "cache-control": "no-store",
      "x-content-type-options": "nosniff",
    });
    response.end(body);
  }
}

function listen(server: Server, port: number): Promise<NodeJS.ErrnoException | undefined> {
  return new Promise((resolve) => {
    server.once("error", resolve).listen(port, LOOPBACK, () => resolve(undefined));
  }).then((error) => {
    server.removeAllListeners("error").removeAllListeners("listening");
    return error as NodeJS.ErrnoException | undefined;
  });
}

/** Serves a folder on loopback. The address that it returns opens the page with `file` in the deck. */
export async function servePage(
  folder: string,
  file: string | undefined,
  port: number | undefined,
): Promise<{ address: string; server: Server }> {
  const site = readSite(folder);
  let start = "/";
  if (file !== undefined) {
    const name = file === "-" ? "input" : basename(file);
    site.set(`/file/${name}`, { type: "application/octet-stream", body: readInput(file, LARGEST_FILE) });
    start = `/?tape=${encodeURIComponent(`file/${encodeURIComponent(name)}`)}`;
  }
  const server = createServer((request, response) => answer(site, start, request, response));
  const ports = port === undefined ? [...Array.from({ length: PORTS_TO_TRY }, (_, n) => USUAL_PORT + n), 0] : [port];
  let error: NodeJS.ErrnoException | undefined;
  for (const candidate of ports) {
    error = await listen(server, candidate);
    if (!error) return { address: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}${start}`, server };
  }
  const cause = error?.code === "EADDRINUSE" ? "it is in use" : error?.message;
  throw new JszxError(`Cannot serve on port ${ports.at(-1)}: ${cause}. Choose another with --port.`);
}
