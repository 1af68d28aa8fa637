import type { Tape } from "../../src/index.ts";
import { followLink, linkIn } from "../links/link.ts";
import { newWorkspace } from "../session/workspace.ts";
import type { SessionRecord } from "../storage/records.ts";
import { lastSessionOfTab } from "../storage/session-lock.ts";
import type { Page } from "./page.ts";
import { LIST_TAPE, loadBuiltIn } from "./shelf.ts";

const FINGERPRINTED_BYTES = 4 << 20;

/**
 * Decides what a visitor sees first, and what they see after Back, Forward or a link to this page. A link gets a
 * workspace of its own, so it never touches their work; a plain visit carries on from where they left off; and a
 * first visit has the LIST tape in the deck.
 */
export async function arrive(page: Page): Promise<void> {
  const markEntry = (): void => history.replaceState({ session: page.session.workspace.id }, "");
  page.session.on("workspace", markEntry);
  const stored = await page.sessions.all();
  const shown = (await openLinkInAddress(page, stored)) ? undefined : await openOwnWork(page, stored, true);
  if (shown && stored[0]?.link && stored[0].id !== shown.id) offer(page, stored[0]);
  addEventListener("hashchange", async () => {
    page.sessions.save();
    const stored = await page.sessions.all();
    if (linkAddress() !== "") await openLinkInAddress(page, stored);
    else if (page.session.workspace.link) await openOwnWork(page, stored, false);
  });
}

function linkAddress(): string {
  return String(linkIn(new URL(location.href)));
}

/** Of these, the session that was on show at this entry of the tab's history, or else the tab's last. */
function oursAmong(stored: readonly SessionRecord[]): SessionRecord | undefined {
  const find = (wanted: unknown): SessionRecord | undefined => stored.find(({ id }) => id === wanted);
  return find(history.state?.session) ?? find(lastSessionOfTab());
}

/** Gives the stored session that it has carried on from, or an empty one if it has begun afresh. */
async function openOwnWork(page: Page, stored: readonly SessionRecord[], isFirst: boolean): Promise<{ id?: string }> {
  const signal = page.session.begin();
  // A link may have failed only because the visitor is offline now.
  const fitting = stored.filter(({ link }) => !link || (isFirst && link.address === linkAddress()));
  const record = oursAmong(fitting) ?? stored.find(({ link }) => !link);
  await page.player.report(async () => {
    if (record && (await page.sessions.resume(record, signal))) return;
    let tape: Tape | undefined;
    // Without its tape the machine is still of use.
    await page.player.report(async () => {
      tape = await loadBuiltIn(LIST_TAPE);
    });
    await page.launcher.toPrompt(tape, { signal, workspace: newWorkspace() });
  });
  return { id: record?.id };
}

/** Opens the link that the address holds. False if there is none, or if it failed, which the visitor has been told. */
async function openLinkInAddress(page: Page, stored: readonly SessionRecord[]): Promise<boolean> {
  const parameters = linkIn(new URL(location.href));
  const address = String(parameters);
  if (address === "") return false;
  return page.start(async () => {
    const signal = page.session.begin();
    const task = page.player.notices.task("Fetching the tape", signal);
    const link = await followLink(parameters, task).finally(task.end);
    const fingerprint = await fingerprintOf(link.file);
    const earlier = stored.filter(({ link }) => link?.address === address && link.fingerprint === fingerprint);
    const ours = oursAmong(earlier);
    if (ours && (await page.sessions.resume(ours, signal))) return;
    const usual = link.file ? undefined : await loadBuiltIn(LIST_TAPE);
    await page.launcher.openLink(link, { usual, signal, workspace: newWorkspace({ address, fingerprint }) });
    if (earlier[0]) offer(page, earlier[0]);
  });
}

/** Goes back to a stored session, and makes the address agree with it, so that a reload stays there. */
export function returnTo(page: Page, record: SessionRecord): Promise<boolean> {
  return page.start(async () => {
    if (!(await page.sessions.resume(record))) return;
    history.replaceState(history.state, "", location.pathname + (record.link ? `#${record.link.address}` : ""));
  });
}

function offer(page: Page, record: SessionRecord): void {
  const action = { label: "Carry on there", run: () => returnTo(page, record) };
  page.notify(`Where you left off in ${record.title} is kept under Saves.`, { action });
}

/** Enough to tell that the file behind an address has changed: its size, and FNV-1a of its start. */
async function fingerprintOf(file: Blob | undefined): Promise<string> {
  if (!file) return "";
  const bytes = new Uint8Array(await file.slice(0, FINGERPRINTED_BYTES).arrayBuffer());
  return `${file.size}:${bytes.reduce((hash, byte) => Math.imul(hash ^ byte, 0x0100_0193), 0x811c_9dc5)}`;
}
