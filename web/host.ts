import type { ScreenHost } from "./player/screen-host.ts";
import type { Launcher } from "./session/launcher.ts";
import type { Session } from "./session/session.ts";
import type { KeptWork } from "./session/workspace.ts";
import type { Database } from "./storage/database.ts";

export type { ScreenHost } from "./player/screen-host.ts";

/** The tabs beside the screen. Each has a row in `app/lazy-parts.ts`. */
export type PanelName = "tape" | "disk" | "tape-editor" | "saves" | "editor" | "debug";

/** What a part that is loaded on demand, such as the editor or the debugger, may ask of our own page. */
export interface Host extends ScreenHost {
  readonly session: Session;
  readonly launcher: Launcher;
  readonly database: Database;
  /** Shows a change made to the machine while it is paused. */
  redraw(): void;
  /** Starts something, and hands it the screen and the keys; or says why it could not be started. */
  start(work: () => unknown): Promise<boolean>;
  /** Opens a file as if it had been dropped on the page. Failures are shown, not thrown. */
  open(file: Blob | Uint8Array, name: string): Promise<void>;
  download(name: string, data: Uint8Array | string): void;
  /** Shows a link that carries the tape. */
  share(tape: Uint8Array, name: string): Promise<void>;
  /** Has a piece of work kept with this tab's machine. Gives the function to call whenever the work changes. */
  keep<Value>(key: string, work: KeptWork<Value>): () => void;
  showPanel(name: PanelName): Promise<void>;
  /** Gives a panel its tab, and sets it to work, without turning to it. */
  offerPanel(name: PanelName): Promise<void>;
}
