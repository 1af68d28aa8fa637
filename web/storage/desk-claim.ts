const TAB_KEY = "jszx.desk";
/** After a reload, the page that went before may take this long to let go. */
const HANDOVER_MS = 400;

let release: (() => void) | undefined;

/** The desk that this tab had before it was reloaded. A duplicated tab starts with its original's. */
export function lastDeskOfTab(): string | undefined {
  try {
    return sessionStorage.getItem(TAB_KEY) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Takes a desk for this tab alone, until it takes another or closes. False if another tab is at it. */
export async function claimDesk(id: string, isNew: boolean): Promise<boolean> {
  const ours = id === lastDeskOfTab();
  // Pages served over plain http have no locks, so there a tab trusts only the desks that it made itself.
  const claimed = navigator.locks ? await lock(id, ours) : ours || isNew;
  try {
    if (claimed || isNew) sessionStorage.setItem(TAB_KEY, id);
  } catch {
    // A reload then takes the newest desk, which is nearly always this one.
  }
  return claimed;
}

/** The desks that tabs are using now. */
export async function desksInUse(): Promise<Set<string | undefined>> {
  const held = (await navigator.locks?.query().catch(() => undefined))?.held ?? [];
  return new Set(held.map(({ name }) => name?.replace(`${TAB_KEY}.`, "")));
}

function lock(id: string, patiently: boolean): Promise<boolean> {
  const options = patiently ? { signal: AbortSignal.timeout(HANDOVER_MS) } : { ifAvailable: true };
  return new Promise((answer) => {
    const hold = (granted: Lock | null): Promise<void> | undefined => {
      answer(granted !== null);
      if (!granted) return undefined;
      release?.();
      return new Promise((resolve) => {
        release = resolve;
      });
    };
    navigator.locks.request(`${TAB_KEY}.${id}`, options, hold).catch(() => answer(false));
  });
}
