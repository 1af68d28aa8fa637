/** Stores the page so that it works with no connection. Where that is not allowed, it simply needs one. */
export async function workOffline(): Promise<void> {
  if (import.meta.env.DEV) return;
  try {
    await navigator.serviceWorker.register("./sw.js");
    // Only a first visit's worker lacks them: a later build stores them as it installs.
    (await navigator.serviceWorker.ready).active?.postMessage("store the extras");
  } catch {
    // Plain http and private windows have no service workers.
  }
}
