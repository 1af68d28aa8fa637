import { createServer, type RequestListener, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { basename } from "node:path";
import sirv from "sirv";
import { JszxError } from "../index.ts";
import { readInput } from "./files.ts";

const LOOPBACK = "127.0.0.1";
/** Another site could point a name of its own at loopback, and read the user's files through it. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|\[::1\]|([\w-]+\.)*localhost)(:\d+)?$/i;
/** Browsers keep storage by port, so a steady one lets people find their work again. */
const USUAL_PORT = 1982;
const PORTS_TO_TRY = 20;
/** The file for the deck is held in memory. */
const LARGEST_FILE = 2 ** 31;

function refuse(response: ServerResponse, status: number, reason: string): void {
  response.writeHead(status, { "content-type": "text/plain; charset=utf-8" }).end(`${reason}\n`);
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
  const bytes = file === undefined ? undefined : readInput(file, LARGEST_FILE);
  const name = encodeURIComponent(file === undefined || file === "-" ? "input" : basename(file));
  const start = bytes ? `/?tape=${encodeURIComponent(`file/${name}`)}` : "/";
  // "dev" looks at the folder on each request, so a site that is rebuilt shows at once.
  const serveFolder = sirv(folder, { dev: true });

  const answer: RequestListener = (request, response) => {
    response.setHeader("x-content-type-options", "nosniff");
    if (!LOOPBACK_HOST.test(request.headers.host ?? ""))
      refuse(response, 403, "Open this page as localhost or 127.0.0.1.");
    else if (request.method !== "GET" && request.method !== "HEAD")
      refuse(response, 405, "This server only gives out files.");
    else if (bytes && request.url === "/") response.writeHead(302, { location: start }).end();
    else if (bytes && request.url === `/file/${name}`) {
      response.writeHead(200, { "content-length": bytes.length, "cache-control": "no-store" }).end(bytes);
    } else serveFolder(request, response, () => refuse(response, 404, "There is no such file."));
  };
  const server = createServer(answer);
  const ports = port === undefined ? [...Array.from({ length: PORTS_TO_TRY }, (_, n) => USUAL_PORT + n), 0] : [port];
  let error: NodeJS.ErrnoException | undefined;
  for (const candidate of ports) {
    error = await listen(server, candidate);
    if (!error) return { address: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}${start}`, server };
  }
  const cause = error?.code === "EADDRINUSE" ? "it is in use" : error?.message;
  throw new JszxError(`Cannot serve on port ${ports.at(-1)}: ${cause}. Choose another with --port.`);
}
