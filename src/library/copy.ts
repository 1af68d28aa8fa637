import type { Verdict } from "../check/index.ts";
import type { Health } from "../tape/index.ts";
import type { ModelId } from "../ula/index.ts";
import type { ShownListing } from "./listing.ts";

export interface FileRow {
  readonly name: string;
  readonly description: string;
  readonly length: number;
  readonly health: Health;
}

/** What a tape's own archive information and text blocks say. */
export interface TapeWords {
  readonly title?: string;
  readonly author?: string;
  readonly year?: string;
  readonly publisher?: string;
  readonly comments: readonly string[];
  /** Its text blocks, which are as often about the image as about the program. */
  readonly texts: readonly string[];
}

/** One program as it was found on one tape. A build keeps all of these in memory, so the bulk is in `CopyContent`. */
export interface Copy {
  /** The same for exact copies, whatever they are named and whatever kind of image holds them. */
  readonly identity: string;
  readonly program: string | null;
  /** Its tape's path in a ZIP. */
  readonly entry: string | undefined;
  /** The file's number on its tape, from 1. */
  readonly number: number | undefined;
  readonly machine: ModelId | null;
  readonly machineReason: string | undefined;
  readonly verdict: Verdict;
  readonly reason: string;
  readonly notes: readonly string[];
  readonly uses: readonly string[];
  /** "repaired", "salvaged" or "reconstruction". */
  readonly labels: readonly string[];
  readonly files: readonly FileRow[];
  readonly tapeWords: TapeWords;
  /** The extension of the download, if there is one. */
  readonly extension: string | undefined;
  readonly hasScreenshot: boolean;
  readonly lineCount: number;
  readonly lineHashes: Uint32Array;
  /** Those of its listings, for the search. */
  readonly words: string;
}

export interface CopyContent {
  /** A PNG. */
  readonly screenshot?: Uint8Array;
  readonly download?: Uint8Array;
  readonly listings: readonly ShownListing[];
  readonly udgs?: Uint8Array;
}
