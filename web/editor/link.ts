import { isolateHistory } from "@codemirror/commands";
import { ChangeSet, Text } from "@codemirror/state";
import type { EditorView, ViewUpdate } from "@codemirror/view";
import { sameBytes } from "../../src/internal.ts";
import type { Host } from "../host.ts";
import { DRAFT_KEY, readDraft, writeDraft } from "./draft.ts";
import { fileOnTape, listLines } from "./memory.ts";
import { type Change, differingLines, promptEdits, smallestChange } from "./numbered-lines.ts";
import { type Standing, setStanding, standingField } from "./standing.ts";
import { forgetHistory } from "./view.ts";

/** However long a listing takes, making them uses no more than this share of the time. */
const LARGEST_SHARE = 0.1;

export interface LinkEvents {
  /** Whether the machine holds a program that the editor does not show. */
  onParted(hasOther: boolean): void;
  /** The editor now shows a program from the machine, which may need the variables that were saved with it. */
  onShown(hasSavedVariables: boolean): void;
}

/**
 * Keeps the editor's text in step with the program in memory. Until the user changes it, it shows whatever program
 * is there. From then on it is their draft, and takes nothing from the machine but lines that they type at the prompt.
 */
export class MachineLink {
  readonly #view: EditorView;
  readonly #host: Host;
  readonly #events: LinkEvents;
  readonly #changed: () => void;
  /** The last program that was followed, and its listing. */
  #seen: { program: Uint8Array; listing: string } | undefined;
  /** Still to be followed: a program that arrived whole, and then what typing has made of it. */
  #arrived: Uint8Array | undefined;
  #typed: Uint8Array | undefined;
  #isFollowing: boolean = false;

  constructor(view: EditorView, host: Host, events: LinkEvents) {
    this.#view = view;
    this.#host = host;
    this.#events = events;
    this.#changed = host.keep<string>(DRAFT_KEY, {
      capture: () => (this.isDraft ? writeDraft({ text: this.#text, ...this.#standing }) : undefined),
      restore: (stored) => {
        const { text, ...standing } = readDraft(stored);
        this.#set([smallestChange(this.#text, text)], standing);
        forgetHistory(view);
        [this.#seen, this.#arrived, this.#typed] = [undefined, host.session.program, undefined];
        events.onParted(false);
      },
    });
    host.session.on("program", ({ program, cause }) => {
      if (cause === "typed") this.#typed = program;
      else [this.#arrived, this.#typed] = [program, undefined];
      this.#catchUp();
    });
    new ResizeObserver(() => this.#catchUp()).observe(view.dom);
  }

  /** The user has written something here, so only they may replace it. */
  get isDraft(): boolean {
    return this.#standing.isOwn && this.#text.trim() !== "";
  }

  /** The program in memory is the one that this text was made from, or was last run as. */
  get isInStep(): boolean {
    const { base } = this.#standing;
    return base !== undefined && this.#seen !== undefined && differingLines(base, this.#seen.listing).length === 0;
  }

  /** The same, and nothing has been typed at the prompt that has yet to be followed. */
  get holdsMachinesProgram(): boolean {
    const program = this.#host.spectrum.machine.program()?.program;
    return this.isInStep && program !== undefined && sameBytes(program, this.#seen!.program);
  }

  get #text(): string {
    return this.#view.state.doc.toString();
  }

  get #standing(): Standing {
    return this.#view.state.field(standingField);
  }

  onUpdate({ docChanged, startState, state }: ViewUpdate): void {
    const [before, now] = [startState.field(standingField), state.field(standingField)];
    if ((docChanged || before !== now) && (before.isOwn || now.isOwn)) this.#changed();
    if (docChanged && before.base !== now.base) this.#sayIfParted();
  }

  /** This text has been built, and its program is about to go into the machine. */
  async onSending(program: Uint8Array, text: string): Promise<void> {
    const base = await listLines(this.#host.spectrum.machine, program);
    this.#set([], { isOwn: this.#standing.isOwn, base, baseText: text });
    this.#events.onParted(false);
  }

  /** Replaces the text with the machine's program. */
  showMachines(): void {
    if (!this.#seen) return;
    const { program, listing } = this.#seen;
    this.#set([smallestChange(this.#text, listing)], { isOwn: false, base: listing });
    this.#view.dispatch({ selection: { anchor: 0 }, scrollIntoView: true });
    this.#events.onShown((fileOnTape(this.#host.spectrum.machine, program)?.length ?? 0) > program.length);
    this.#sayIfParted();
  }

  /** Replaces the text with a listing that the user has opened, or with an earlier draft. */
  showText(text: string): void {
    this.#set([{ from: 0, to: this.#text.length, insert: text }], { isOwn: true });
    this.#sayIfParted();
  }

  #set(changes: Change[], standing: Standing): void {
    this.#view.dispatch({ changes, effects: setStanding.of(standing), annotations: isolateHistory.of("full") });
  }

  #sayIfParted(): void {
    this.#events.onParted(this.isDraft && !this.isInStep && Boolean(this.#seen?.listing));
  }

  async #catchUp(): Promise<void> {
    if (this.#isFollowing) return;
    this.#isFollowing = true;
    try {
      while ((this.#arrived ?? this.#typed) && this.#view.dom.offsetParent !== null) {
        const start = performance.now();
        const [program, wasTyped] = [(this.#arrived ?? this.#typed)!, !this.#arrived];
        if (wasTyped) this.#typed = undefined;
        else this.#arrived = undefined;
        this.#follow(program, await listLines(this.#host.spectrum.machine, program), wasTyped);
        await new Promise((resolve) => setTimeout(resolve, (performance.now() - start) / LARGEST_SHARE));
      }
    } finally {
      this.#isFollowing = false;
    }
  }

  #follow(program: Uint8Array, listing: string, wasTyped: boolean): void {
    const before = wasTyped && this.isInStep ? this.#seen!.listing : undefined;
    this.#seen = { program, listing };
    if (this.isDraft) {
      if (before !== undefined) this.#takeTypedLines(before, listing);
      this.#sayIfParted();
    } else if (before === undefined) this.showMachines();
    else this.#set([smallestChange(this.#text, listing)], { isOwn: false, base: listing });
  }

  /** A line that the user has also changed here is theirs to settle, so then the draft stays as it is. */
  #takeTypedLines(before: string, after: string): void {
    const { base, baseText = base! } = this.#standing;
    const edited = new Set(differingLines(baseText, this.#text));
    const edits = promptEdits(this.#text, before, after);
    if (!edits || differingLines(before, after).some((number) => edited.has(number))) return;
    const baseEdits = ChangeSet.of(promptEdits(baseText, before, after) ?? [], baseText.length);
    this.#set(edits, { isOwn: true, base: after, baseText: baseEdits.apply(Text.of(baseText.split("\n"))).toString() });
  }
}
