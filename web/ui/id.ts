/** Unlike `crypto.randomUUID`, this works on a page that is served over plain http. */
export function newId(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(3)), (part) => part.toString(36)).join("");
}
