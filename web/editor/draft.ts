/** What the editor keeps across a reload. */
export interface Draft {
  readonly text: string;
  /** The user has changed the text, so only they may replace it. */
  readonly isOwn: boolean;
  /** The listing of the machine's program when the text was last in step with it, if it ever was. */
  readonly base?: string | undefined;
  /** The text as it was then. Without it, it is taken to have been `base`. */
  readonly baseText?: string | undefined;
}

export const DRAFT_KEY = "basic";
const VERSION = 1;

export function writeDraft(draft: Draft): string {
  return JSON.stringify({ version: VERSION, ...draft });
}

function ifText(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

/** Whatever was stored, any text in it is kept. */
export function readDraft(stored: string | undefined): Draft {
  if (!stored) return { text: "", isOwn: false };
  try {
    const { version, text, isOwn, base, baseText } = JSON.parse(stored);
    if (typeof text !== "string") return { text: stored, isOwn: true };
    if (version !== VERSION) return { text, isOwn: true };
    return { text, isOwn: isOwn !== false, base: ifText(base), baseText: ifText(baseText) };
  } catch {
    return { text: stored, isOwn: true };
  }
}
