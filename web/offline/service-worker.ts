/** Put in front of this script by build/offline.ts. `inPage` are the files that this build's page names. */
declare const BUILD: Readonly<{ version: string; inPage: string[]; core: string[]; extras: string[] }>;

const worker = self as unknown as ServiceWorkerGlobalScope;
// Several copies of the page may share one site, and each must leave the others' caches alone.
const CACHE_PREFIX = `jszx ${worker.registration.scope} `;
const CACHE = CACHE_PREFIX + BUILD.version;
const absolute = (name: string): string => new URL(name, worker.registration.scope).href;
const PAGE = absolute("./");
const FILES = new Set([...BUILD.core, ...BUILD.extras].map(absolute));
/** These have their contents' hash in their names, so a stored one is never stale. */
const isHashed = (address: string): boolean => address.startsWith(absolute("assets/"));
/** On a connection this bad, the stored page is better than the newest one. */
const NETWORK_PATIENCE_MS = 3000;
/** The extras wait for the visitor's first clicks to have had the connection. */
const EXTRAS_AFTER_MS = 5000;

const delay = (ms: number): Promise<undefined> => new Promise((resolve) => setTimeout(resolve, ms));

/** Oldest first. */
async function otherBuilds(): Promise<string[]> {
  return (await caches.keys()).filter((name) => name.startsWith(CACHE_PREFIX) && name !== CACHE);
}

async function store(names: readonly string[]): Promise<void> {
  const cache = await caches.open(CACHE);
  const stored = new Set((await cache.keys()).map(({ url }) => url));
  const missing = names.map(absolute).filter((address) => !stored.has(address));
  await Promise.all(missing.map((url) => cache.add(new Request(url, { cache: isHashed(url) ? "default" : "reload" }))));
}

/** A host may go on giving out the last build's page for a while, and that would be dead among this build's files. */
async function fetchOwnPage(): Promise<Response> {
  const response = await fetch(`${PAGE}?build=${BUILD.version}`, { cache: "reload" });
  const text = await response.text();
  if (!BUILD.inPage.every((name) => text.includes(name))) throw new Error("The host gave another build's page.");
  // A browser refuses to show a stored page that was reached through a redirect, but takes a copy of it.
  return new Response(text, response);
}

/** If this fails, the last build stays in service, and the browser tries again at the next visit. */
async function install(): Promise<void> {
  const page = await fetchOwnPage();
  // Whoever has an earlier build may be relying on its extras.
  await store((await otherBuilds()).length > 0 ? [...BUILD.core, ...BUILD.extras] : BUILD.core);
  await (await caches.open(CACHE)).put(PAGE, page);
  await worker.skipWaiting();
}

/** The last whole build is kept, for tabs that still have it open. */
async function activate(): Promise<void> {
  const others = await otherBuilds();
  const pages = await Promise.all(others.map((cacheName) => caches.match(PAGE, { cacheName, ignoreVary: true })));
  const kept = pages.findLastIndex(Boolean);
  await Promise.all(others.map((name, index) => index !== kept && caches.delete(name)));
  await worker.clients.claim();
}

/** Asks the host afresh, so that a new build shows at once. What is stored answers if the host is gone, slow or failing. */
async function answerAfresh(request: Request, address: string): Promise<Response> {
  const stored = await caches.match(address, { cacheName: CACHE, ignoreVary: true });
  const asking = fetch(request, { cache: "no-cache" });
  if (!stored) return asking;
  const fresh = await Promise.race([asking.catch(() => undefined), delay(NETWORK_PATIENCE_MS)]);
  return fresh && fresh.status < 500 ? fresh : new Response(stored.body, stored);
}

async function answerHashed(request: Request): Promise<Response> {
  const stored = await caches.match(request, { ignoreVary: true });
  if (stored) return stored;
  const response = await fetch(request);
  if (response.ok && FILES.has(request.url)) {
    await (await caches.open(CACHE)).put(request, response.clone()).catch(() => undefined);
  }
  return response;
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
// The wait is here, and not in the page, so that it outlasts a short visit.
worker.addEventListener("message", (event) => event.waitUntil(delay(EXTRAS_AFTER_MS).then(() => store(BUILD.extras))));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET") return;
  const isPage = request.mode === "navigate" && request.url.replace(/(index\.html)?([?#].*)?$/, "") === PAGE;
  if (isHashed(request.url)) event.respondWith(answerHashed(request));
  else if (isPage || FILES.has(request.url)) event.respondWith(answerAfresh(request, isPage ? PAGE : request.url));
});
