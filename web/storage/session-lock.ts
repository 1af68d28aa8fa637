/** Version 1 chose this name, and a tab that still runs it holds its lock under it. */
const TAB_KEY = "jszx.desk";
/** After a reload, the page that went before may take this long to let go. */
const HANDOVER_MS = 400;

/** The session that this tab had before it was reloaded. A duplicated tab starts with its original's. */
export function lastSessionOfTab(): string | undefined {
  try {
    return sessionStorage.getItem(TAB_KEY) ?? undefined;
  } catch {
    return undefined;
  }
}

export function rememberSessionOfTab(id: string): void {
  try {
    sessionStorage.setItem(TAB_KEY, id);
  } catch {
    // A reload then takes the newest session, which is nearly always this one.
  }
}

/** Takes a stored session for this tab alone. Gives the function that lets it go, or undefined if another tab has it. */
export function lockSession(id: string): Promise<(() => void) | undefined> {
  const ours = id === lastSessionOfTab();
  // Pages served over plain http have no locks, so there a tab trusts only the session that it had before.
  if (!navigator.locks) return Promise.resolve(ours ? (): void => {} : undefined);
  const options = ours ? { signal: AbortSignal.timeout(HANDOVER_MS) } : { ifAvailable: true };
  return new Promise((answer) => {
    const hold = (granted: Lock | null): Promise<void> | void =>
      granted ? new Promise((release) => answer(release)) : answer(undefined);
    navigator.locks.request(`${TAB_KEY}.${id}`, options, hold).catch(() => answer(undefined));
  });
}

/** The sessions that tabs are using now. */
export async function sessionsInUse(): Promise<Set<string | undefined>> {
  const held = (await navigator.locks?.query().catch(() => undefined))?.held ?? [];
  return new Set(held.map(({ name }) => name?.replace(`${TAB_KEY}.`, "")));
}
