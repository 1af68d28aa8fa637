import { followLink, linkIn } from "../links/link.ts";
import { lastDeskOfTab } from "../storage/desk-claim.ts";
import type { Desk } from "../storage/records.ts";
import type { Page } from "./page.ts";
import { LIST_TAPE, loadBuiltIn } from "./shelf.ts";

const FINGERPRINTED_BYTES = 4 << 20;

/**
 * Decides what a visitor sees first. A link gets a desk of its own, so it never touches their work; a plain visit
 * carries on from where they left off; and a first visit has the LIST tape in the deck.
 */
export async function arrive(page: Page): Promise<void> {
  const desks = await page.desks.all();
  const ours = desks.find(({ id }) => id === lastDeskOfTab());
  if (await openLinkInAddress(page, desks)) return;
  // The link may have failed only because the visitor is offline now.
  const sameLink = ours?.link?.address === String(linkIn(new URL(location.href)));
  const desk = ours && (!ours.link || sameLink) ? ours : desks.find(({ link }) => !link);
  if (!desk || !(await page.desks.resume(desk))) {
    const insert = async (): Promise<void> => page.operator.insert(await loadBuiltIn(LIST_TAPE));
    await page.desks.beginAfresh(undefined, () => page.player.report(insert));
  }
  if (desks[0]?.link && desks[0] !== desk) offer(page, desks[0]);
}

/** Opens the link that the address holds. False if there is none, or if it failed, which the visitor has been told. */
export async function openLinkInAddress(page: Page, desks: readonly Desk[]): Promise<boolean> {
  const parameters = linkIn(new URL(location.href));
  const address = String(parameters);
  if (address === "") return false;
  return page.start(async () => {
    const task = page.player.notices.task("Fetching the tape");
    const link = await followLink(parameters, task).finally(task.end);
    const fingerprint = await fingerprintOf(link.file);
    const earlier = desks.filter((desk) => desk.link?.address === address && desk.link.fingerprint === fingerprint);
    const ours = earlier.find(({ id }) => id === lastDeskOfTab());
    if (ours && (await page.desks.resume(ours))) return;
    const usual = link.file ? undefined : await loadBuiltIn(LIST_TAPE);
    await page.desks.beginAfresh({ address, fingerprint }, () => page.operator.openLink(link, usual));
    if (earlier[0]) offer(page, earlier[0]);
  });
}

/** Goes back to a desk, and makes the address agree with it, so that a reload stays there. */
export function returnTo(page: Page, desk: Desk): Promise<boolean> {
  return page.start(async () => {
    if (await page.desks.resume(desk))
      history.replaceState(null, "", location.pathname + (desk.link ? `#${desk.link.address}` : ""));
  });
}

function offer(page: Page, desk: Desk): void {
  const action = { label: "Carry on there", run: () => returnTo(page, desk) };
  page.player.notify(`Where you left off in ${desk.title} is kept under Saves.`, { action });
}

/** Enough to tell that the file behind an address has changed: its size, and FNV-1a of its start. */
async function fingerprintOf(file: Blob | undefined): Promise<string> {
  if (!file) return "";
  const bytes = new Uint8Array(await file.slice(0, FINGERPRINTED_BYTES).arrayBuffer());
  return `${file.size}:${bytes.reduce((hash, byte) => Math.imul(hash ^ byte, 0x0100_0193), 0x811c_9dc5)}`;
}
