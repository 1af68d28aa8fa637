/** The parts that few visitors open are fetched only once someone has stayed this long. */
const EXTRAS_AFTER_MS = 15_000;

/** Stores the page so that it works with no connection. Where that is not allowed, it simply needs one. */
export async function workOffline(): Promise<void> {
  if (import.meta.env.DEV) return;
  try {
    await navigator.serviceWorker.register("./sw.js");
    const { active } = await navigator.serviceWorker.ready;
    setTimeout(() => active?.postMessage("store the extras"), EXTRAS_AFTER_MS);
  } catch {
    // Plain http and private windows have no service workers.
  }
}
