import { JszxError } from "../../src/index.ts";
import type { Task } from "../ui/notices.ts";

const BY_HAND = "Download the file yourself and open it here.";
const SIZE_LIMIT = 2 ** 31;

/** Fetches a tape that a link or an embedding page names, and says why when it cannot. */
export async function fetchFile(address: string, task?: Task): Promise<File> {
  const url = parseAddress(address);
  const name = nameOf(url);
  try {
    const response = await fetch(url, { signal: task?.signal });
    if (!response.ok) {
      const why = response.status === 404 ? "has no such file" : "refused to send it";
      throw new JszxError(
        `${name} could not be fetched: ${url.host} ${why} (HTTP ${response.status}). Check the link.`,
      );
    }
    if (response.headers.get("content-type")?.startsWith("text/html")) {
      throw new JszxError(`${url.host} sent a web page in place of ${name}. The link must lead to the file itself.`);
    }
    return new File([await readBody(response, name, task)], name);
  } catch (error) {
    if (error instanceof JszxError || task?.signal.aborted) throw error;
    throw new JszxError(`${name} could not be fetched: ${await explainFailure(url, task?.signal)}`);
  }
}

function parseAddress(address: string): URL {
  const url = URL.canParse(address, document.baseURI) ? new URL(address, document.baseURI) : undefined;
  if (address !== "" && url && /^(https?|blob|data):$/.test(url.protocol)) return url;
  throw new JszxError(`The tape's address, "${address.slice(0, 80)}", is not a web address. Check the link.`);
}

function nameOf(url: URL): string {
  const last = (url.host && url.pathname.split("/").at(-1)) || "tape";
  try {
    return decodeURIComponent(last);
  } catch {
    return last;
  }
}

function readBody(response: Response, name: string, task?: Task): Promise<Blob> {
  const promised = Number(response.headers.get("content-length"));
  let received = 0;
  const check = (): void => {
    if (Math.max(promised, received) > SIZE_LIMIT) throw new JszxError(`${name} is over the limit of 2 GB.`);
  };
  check();
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk: Uint8Array, controller: TransformStreamDefaultController<Uint8Array>): void {
      received += chunk.length;
      check();
      if (promised > 0) task?.progress(received / promised);
      controller.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(counter)).blob();
}

/** Browsers give scripts one and the same error for every failure, so the cause has to be found out. */
async function explainFailure(url: URL, signal?: AbortSignal): Promise<string> {
  if (!navigator.onLine) return "you are offline. Connect, and reload this page.";
  const reachable =
    url.origin !== location.origin &&
    (await fetch(url, { mode: "no-cors", method: "HEAD", signal }).then(Boolean, () => false));
  if (reachable) return `${url.host} does not let other sites read its files (CORS). ${BY_HAND}`;
  if (location.protocol === "https:" && url.protocol === "http:") {
    return `a secure page may not read from a plain http address. ${BY_HAND}`;
  }
  return `${url.host} did not answer, or the connection broke. Check the link, or try again later.`;
}
