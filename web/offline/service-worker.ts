/** Put in front of this script by build/offline.ts. */
declare const BUILD: { readonly version: string; readonly core: string[]; readonly extras: string[] };

const worker = self as unknown as ServiceWorkerGlobalScope;
// Several copies of the page may share one site, and each must leave the others' caches alone.
const CACHE_PREFIX = `jszx ${worker.registration.scope} `;
const CACHE = CACHE_PREFIX + BUILD.version;
const absolute = (name: string): string => new URL(name, worker.registration.scope).href;
const PAGE = absolute("./");
const FILES = new Set([...BUILD.core, ...BUILD.extras].map(absolute));
/** On a connection this bad, the stored page is better than the newest one. */
const NETWORK_PATIENCE_MS = 3000;

async function store(names: readonly string[]): Promise<void> {
  const cache = await caches.open(CACHE);
  const stored = new Set((await cache.keys()).map(({ url }) => url));
  await cache.addAll(names.map(absolute).filter((address) => !stored.has(address)));
}

async function dropOlderBuilds(): Promise<void> {
  const older = (await caches.keys()).filter((name) => name.startsWith(CACHE_PREFIX) && name !== CACHE);
  await Promise.all(older.map((name) => caches.delete(name)));
}

/** The page itself is asked for afresh, so that a new build shows at once. */
async function answerNavigation(request: Request): Promise<Response> {
  const stored = await caches.match(PAGE, { cacheName: CACHE, ignoreVary: true });
  if (!stored) return fetch(request);
  // A browser refuses to show a stored page that was reached through a redirect, but takes a copy of it.
  const fallback = (): Response => new Response(stored.body, stored);
  const late = new Promise<undefined>((resolve) => setTimeout(resolve, NETWORK_PATIENCE_MS));
  return (await Promise.race([fetch(request).catch(() => undefined), late])) ?? fallback();
}

/** The other files have their contents' hash in their names, so a stored one is never stale. */
async function answerFile(request: Request): Promise<Response> {
  const cache = await caches.open(CACHE);
  const stored = await cache.match(request, { ignoreVary: true });
  if (stored) return stored;
  const response = await fetch(request);
  if (response.ok) await cache.put(request, response.clone()).catch(() => undefined);
  return response;
}

worker.addEventListener("install", (event) => event.waitUntil(store(BUILD.core)));
worker.addEventListener("activate", (event) =>
  event.waitUntil(Promise.all([dropOlderBuilds(), worker.clients.claim()])),
);
worker.addEventListener("message", (event) => event.waitUntil(store(BUILD.extras)));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const isPage = request.mode === "navigate" && request.url.replace(/(index\.html)?([?#].*)?$/, "") === PAGE;
  if (isPage) event.respondWith(answerNavigation(request));
  else if (request.method === "GET" && FILES.has(request.url)) event.respondWith(answerFile(request));
});
