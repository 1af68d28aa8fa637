/** Makes a part of jszx that cannot be fetched, in the page or in its worker, fail with words that a user can act on. */
export function explainMissingParts(): void {
  // Vite announces a failed import() on `window`, which a worker lacks, and then throws the same error.
  globalThis.window ??= self;
  addEventListener("vite:preloadError", ({ payload }) => {
    payload.message = `A part of jszx that this needs could not be loaded. Go online, then reload the page. (${payload.message})`;
  });
}
