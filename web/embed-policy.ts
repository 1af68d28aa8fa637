import { JszxError } from "../src/index.ts";

/** A browser reports a violation a moment after the failure that it causes. */
const REPORT_DELAY_MS = 100;
/** One that is older than this had nothing to do with the failure. */
const RECENT_MS = 2000;
const OUR_ORIGIN = new URL(import.meta.url).origin;

let lastNeed: { text: string; time: number } | undefined;

/** What the policy would have to allow, if this is something that jszx does. */
function needOf({
  effectiveDirective: directive,
  blockedURI: blocked,
}: SecurityPolicyViolationEvent): string | undefined {
  if (blocked === "wasm-eval") return "'wasm-unsafe-eval' in script-src";
  if (directive === "worker-src")
    return `${OUR_ORIGIN === location.origin ? "'self'" : `blob: ${OUR_ORIGIN}`} in worker-src`;
  return directive === "connect-src" && URL.canParse(blocked) ? `${new URL(blocked).origin} in connect-src` : undefined;
}

document.addEventListener("securitypolicyviolation", (event) => {
  const text = event.disposition === "enforce" && needOf(event);
  if (text) lastNeed = { text, time: performance.now() };
});

/** Throws the error again or, if the host page's Content-Security-Policy caused it, one that says what to allow. */
export async function blamePolicy(error: unknown): Promise<never> {
  await new Promise((resolve) => setTimeout(resolve, REPORT_DELAY_MS));
  const isCancelled = error instanceof DOMException && error.name === "AbortError";
  if (isCancelled || !lastNeed || performance.now() - lastNeed.time > RECENT_MS) throw error;
  throw new JszxError(`This page’s Content-Security-Policy forbids it. The policy needs ${lastNeed.text}.`, {
    code: "content-security-policy",
  });
}
