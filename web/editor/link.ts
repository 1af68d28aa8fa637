import { isolateHistory } from "@codemirror/commands";
import { Annotation } from "@codemirror/state";
import type { EditorView, ViewUpdate } from "@codemirror/view";
import type { Host } from "../host.ts";
import { DRAFT_KEY, readDraft, writeDraft } from "./draft.ts";
import { fileOnTape, isSameProgram, listLines } from "./memory.ts";
import { type Change, promptEdits, smallestChange } from "./numbered-lines.ts";

const fromMachine = Annotation.define<true>();
const POLL_MS = 200;
/** However long a listing takes, making them uses no more than this share of the time. */
const LARGEST_SHARE = 0.1;

export interface LinkEvents {
  /** Whether the machine holds a program that the editor does not show. */
  onParted(hasOther: boolean): void;
  /** The editor now shows a program from the machine, which may need the variables that were saved with it. */
  onShown(hasSavedVariables: boolean): void;
}

/** Keeps the editor's text in step with the program in memory, without ever overwriting the user's own work. */
export class MachineLink {
  /** The user has changed the text, so only they may replace it. */
  isOwn: boolean = false;
  private readonly changed: () => void;
  private base: string | undefined;
  /** The program in memory at the last look, and its listing. */
  private seen: { program: Uint8Array; listing: string } | undefined;
  /** The machine has been reset or replaced since then, so any difference is no edit. */
  private wasReplaced: boolean = false;
  private nextLook: number = 0;
  private timer: number | undefined;

  constructor(
    private readonly view: EditorView,
    private readonly host: Host,
    private readonly events: LinkEvents,
  ) {
    this.changed = host.keep<string>(DRAFT_KEY, {
      capture: () => (this.isOwn ? writeDraft({ text: this.text, isOwn: true, base: this.base }) : undefined),
      restore: (stored) => {
        const { text, isOwn, base } = readDraft(stored);
        view.dispatch({ changes: smallestChange(this.text, text), annotations: fromMachine.of(true) });
        [this.isOwn, this.base, this.seen] = [isOwn, base, undefined];
      },
    });
    host.on("machine", () => {
      this.wasReplaced = true;
      this.lookSoon();
    });
    host.on("draw", () => this.lookSoon());
    new ResizeObserver(() => this.lookSoon()).observe(view.dom);
  }

  private get text(): string {
    return this.view.state.doc.toString();
  }

  onUpdate(update: ViewUpdate): void {
    if (!update.docChanged) return;
    this.isOwn ||= update.transactions.some((each) => each.docChanged && !each.annotation(fromMachine));
    this.save();
  }

  /** The text has been built, and this program is on its way into the machine. */
  async onSent(program: Uint8Array): Promise<void> {
    this.base = await listLines(this.host.spectrum.machine, program);
    this.seen = undefined;
    this.save();
    this.events.onParted(false);
  }

  /** Replaces the text with the machine's program. Undo brings the text back. */
  showMachines(): void {
    if (!this.seen) return;
    const { program, listing } = this.seen;
    this.isOwn = false;
    this.apply([smallestChange(this.text, listing)], listing);
    this.view.dispatch({ selection: { anchor: 0 }, scrollIntoView: true });
    this.events.onShown((fileOnTape(this.host.spectrum.machine, program)?.length ?? 0) > program.length);
  }

  /** Replaces the text with a listing that the user has opened. */
  showListing(text: string): void {
    this.base = undefined;
    this.events.onParted(false);
    this.view.dispatch({
      changes: { from: 0, to: this.text.length, insert: text },
      annotations: isolateHistory.of("full"),
    });
  }

  private apply(changes: Change[], listing: string): void {
    this.base = listing;
    this.view.dispatch({ changes, annotations: [fromMachine.of(true), isolateHistory.of("full")] });
    this.save();
    this.events.onParted(false);
  }

  private save(): void {
    this.changed();
  }

  private lookSoon(): void {
    this.timer ??= window.setTimeout(async () => {
      const start = performance.now();
      try {
        await this.look();
      } finally {
        this.nextLook = start + Math.max(POLL_MS, (performance.now() - start) / LARGEST_SHARE);
        this.timer = undefined;
      }
    }, this.nextLook - performance.now());
  }

  private async look(): Promise<void> {
    const { machine } = this.host.spectrum;
    if (machine.starting || this.view.dom.offsetParent === null) return;
    const program = machine.program()?.program;
    if (!program) return;
    if (!isSameProgram(program, this.seen?.program)) {
      // In the middle of a load, BASIC's memory is part old and part new.
      if (machine.deck.playing && machine.deck.listening) return;
      this.seen = { program, listing: await listLines(machine, program) };
      this.follow(this.seen.listing);
    }
    this.wasReplaced = false;
  }

  private follow(listing: string): void {
    const edits = this.base === undefined ? undefined : promptEdits(this.text, this.base, listing);
    if (edits && (edits.length === 0 || !this.wasReplaced)) {
      // Lines under #raw cannot be found by number, but if the text is only a listing it can be replaced whole.
      const isOnlyListing = !this.isOwn && listing.includes("#raw");
      this.apply(isOnlyListing ? [smallestChange(this.text, listing)] : edits, listing);
    } else if (!this.isOwn || this.text.trim() === "") this.showMachines();
    else {
      this.base = undefined;
      this.save();
      this.events.onParted(listing !== "");
    }
  }
}
