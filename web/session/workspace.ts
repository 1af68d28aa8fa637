import type { ModelId } from "../../src/index.ts";
import { newId } from "../ui/id.ts";

/** What is on the screen, and how it came to be there. */
export interface Showing {
  readonly title: string;
  /** The index of the file that was started from the tape in the deck. */
  readonly program?: number;
  /** Why it is on this model: a clause that reads after "because". */
  readonly reason?: string;
  /** It began as a whole machine, so its BASIC, if it has any, is not what would start it again. */
  readonly isSnapshot?: boolean;
}

/** The link that some work came from, and a fingerprint of the file that the link gave. */
export interface LinkOrigin {
  readonly address: string;
  readonly fingerprint: string;
}

/** What stays with a tab while programs come and go. Following a link, or going back to earlier work, changes it. */
export interface Workspace {
  readonly id: string;
  readonly link?: LinkOrigin;
  /** The machine that the user asked for; undefined leaves the choice to each tape. */
  wantedModel?: ModelId;
  /** The last value of each piece of `KeptWork`, including those whose code has not been loaded. */
  readonly kept: Map<string, unknown>;
}

/** A piece of work that belongs to a workspace, such as the editor's draft. */
export interface KeptWork<Value> {
  /** Anything that `structuredClone` takes, with a version in it. Undefined if there is nothing to keep. */
  capture(): Value | undefined;
  /** Called at once, and again whenever the tab goes to another workspace. Undefined means an empty one. */
  restore(value: Value | undefined): void;
}

export function newWorkspace(link?: LinkOrigin): Workspace {
  return { id: newId(), link, kept: new Map() };
}
