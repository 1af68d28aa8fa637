import { type Deck, findReport, type Machine, MODELS, type ModelChoice } from "../../src/index.ts";
import { inBackground } from "../files/background.ts";
import { keyAdvice, rejectedLineAdvice } from "../input/index.ts";
import type { Launcher } from "../session/launcher.ts";
import type { Session } from "../session/session.ts";
import type { Action, Caption, Remark } from "./caption.ts";
import { fileAtBlock, labelOf, nameOf, placeAmongNamesakes } from "./tapes.ts";

const UPDATE_MS = 150;
/** A loader that has heard nothing for this long is not just between two blocks. */
const PATIENCE_MS = 1200;

/** Things that the ROM asks, which mean nothing to a newcomer. */
const ROM_PROMPTS: readonly (readonly [prompt: RegExp, remark: Remark])[] = [
  [
    /^(Start tape, then|Press REC & PLAY)/,
    { title: "Ready to save.", text: "Press any key. The tape runs by itself." },
  ],
  [/^scroll\?/, { title: "There is more.", text: "Press Enter to see it, or N to stop." }],
];

function romPrompt({ screen }: Machine): Remark | undefined {
  const bottom = screen.lines().slice(-2);
  return ROM_PROMPTS.find(([prompt]) => bottom.some((line) => prompt.test(line)))?.[1];
}

/** Tells a file from others of its name, in the words of the lists beside the screen. */
function originOf(deck: Deck, { own, index }: { own: boolean; index: number }): string {
  const { files } = own ? deck.ownTape : deck.tape!;
  return [own ? "yours" : "on the tape", placeAmongNamesakes(files[index]!, files)].filter(Boolean).join(", ");
}

/** Decides what the caption says: whatever most needs the user's attention, else what `usual` gives. */
export class StatusLine {
  readonly #session: Session;
  readonly #launcher: Launcher;
  readonly #caption: Caption;
  readonly #usual: (note: string) => Remark;
  #note: string = "";
  /** The command that the note is about has ended. */
  #isNoteOld: boolean = false;
  #betterModel: ModelChoice | undefined;
  #lookedForBetter: boolean = false;
  #lastHeard: number = 0;
  #updatedAt: number = 0;

  /** `usual` is given the deck's latest note, such as that a file was played under another name. */
  constructor(session: Session, launcher: Launcher, caption: Caption, usual: (note: string) => Remark) {
    this.#session = session;
    this.#launcher = launcher;
    this.#caption = caption;
    this.#usual = usual;
    // A running machine draws again soon, and a timer of our own would cost the page another waking.
    session.player.on("draw", () => {
      if (session.player.paused || performance.now() - this.#updatedAt >= UPDATE_MS) this.#update();
    });
    session.player.on("pace", () => this.#update());
    session.on("change", () => {
      // A program can fail without a report, and a model that the user or a link chose has had no trial.
      if (this.#isModelImposed()) this.#lookForBetterModel();
      this.#update();
    });
    session.on("program", ({ cause, isFirst }) => {
      if (!isFirst && (cause === "replaced" || (cause === "loaded" && this.#isNoteOld))) this.#note = "";
    });
    session.player.follow((machine) => {
      this.#note = "";
      this.#betterModel = undefined;
      this.#lookedForBetter = false;
      const onNote = (note: string): void => {
        this.#note = note;
        this.#isNoteOld = false;
      };
      return [
        machine.on("note", onNote),
        machine.on("saved", () => onNote("")),
        machine.on("restore", () => onNote("")),
        machine.on("report", ({ text }) => {
          this.#isNoteOld = true;
          if (findReport(text)?.isError) this.#lookForBetterModel();
        }),
      ];
    });
    this.#update();
  }

  #isModelImposed(): boolean {
    const { wantedModel, workspace, tape } = this.#session;
    return Boolean(wantedModel ?? (workspace.link && tape && labelOf(tape).choice));
  }

  #update(): void {
    this.#updatedAt = performance.now();
    const { machine } = this.#session.player;
    this.#caption.progress = machine.deck.playing ? machine.deck.progress : 0;
    this.#caption.show(
      this.#paused() ??
        this.#question(machine) ??
        this.#loading(machine) ??
        this.#waiting(machine) ??
        this.#rejectedLine() ??
        this.#wrongModel(machine) ??
        this.#report(machine) ??
        romPrompt(machine) ??
        this.#usual(this.#note),
    );
  }

  #paused(): Remark | undefined {
    const { player } = this.#session;
    const run = (): void => {
      player.paused = false;
    };
    if (!player.paused) return undefined;
    return { title: "Paused.", text: "Everything stays as it is.", actions: [{ label: "Carry on", run }] };
  }

  #question({ deck }: Machine): Remark | undefined {
    if (!deck.question) return undefined;
    const { choices, files } = deck.question;
    const actions = choices.map((name, index) => {
      const isShared = choices.indexOf(name) !== choices.lastIndexOf(name);
      const label = files && isShared ? `${name} (${originOf(deck, files[index]!)})` : name;
      return { label, run: () => deck.answer(index) };
    });
    return { title: "Which one?", text: deck.question.text, actions };
  }

  #loading({ deck }: Machine): Remark | undefined {
    if (!deck.playing || !deck.listening) return undefined;
    const file = deck.tape?.files[fileAtBlock(deck.tape, deck.block)];
    const title = file?.name ? `Loading ${nameOf(file)}…` : "Loading…";
    if (deck.speed === "instant") return { title, text: "The tape is being played as fast as it will go." };
    const run = (): void => this.#session.player.setSetting("realSpeedLoading", false);
    return { title, text: "This is how long it really took.", actions: [{ label: "Skip the wait", run }] };
  }

  #waiting({ deck }: Machine): Remark | undefined {
    if (!deck.listening || deck.playing) this.#lastHeard = performance.now();
    if (performance.now() - this.#lastHeard < PATIENCE_MS) return undefined;
    const title = "The Spectrum is waiting for a tape.";
    const giveUp = `${keyAdvice(this.#session.player).breakKey} gives up.`;
    if (!deck.tape) return { title, text: `There is none in the deck. Open one, or drop one here. ${giveUp}` };
    if (!deck.ended) return { title, text: giveUp, actions: [{ label: "Play the tape", run: () => deck.play() }] };
    const actions: Action[] = [{ label: "Rewind the tape", run: () => deck.rewind() }];
    if (deck.exactNames) {
      actions.push({ label: "Allow another name", run: () => this.#session.player.setSetting("exactNames", false) });
    }
    return { title, text: `This one has ended without the file that it wants. ${giveUp}`, tone: "warning", actions };
  }

  #rejectedLine(): Remark | undefined {
    const text = rejectedLineAdvice(this.#session.player);
    return text === undefined ? undefined : { title: "The Spectrum will not take that line.", text, tone: "warning" };
  }

  #report({ report, deck }: Machine): Remark | undefined {
    if (!report || report.code === "0") return undefined;
    const place = report.line === 0 ? "the command that was typed" : `line ${report.line}`;
    const where = `That was in ${report.statement > 1 ? `statement ${report.statement} of ` : ""}${place}.`;
    const meaning = findReport(report.text);
    const damage =
      report.code === "R" &&
      deck.tape?.findings.findLast(({ severity, block = 0 }) => severity === "error" && block <= deck.block);
    const text = damage ? damage.message : `${meaning?.explanation ?? ""} ${where}`;
    return { title: `${report.message}.`, text, note: this.#note, tone: meaning?.isError ? "warning" : undefined };
  }

  #wrongModel({ model, report }: Machine): Remark | undefined {
    const choice = this.#betterModel;
    const { tape, showing, player } = this.#session;
    if (!choice || !tape || showing.program === undefined) return undefined;
    const { name } = MODELS[choice.model];
    const run = (): void => {
      this.#session.workspace.wantedModel = undefined;
      player.attempt(() => this.#launcher.run(tape, showing.program, { choice }));
    };
    return {
      title: report?.isError ? `${report.message}.` : `Not for the ${model.name}?`,
      text: `The ${name} suits this program better, because ${choice.reason}.`,
      tone: "warning",
      actions: [{ label: `Run it on the ${name}`, run }],
    };
  }

  async #lookForBetterModel(): Promise<void> {
    const { tape, showing, player } = this.#session;
    const { machine } = player;
    if (this.#lookedForBetter || !tape || showing.program === undefined) return;
    this.#lookedForBetter = true;
    const request = { tape, file: showing.program, failedOn: machine.model.id };
    // Nobody asked for this, so if it fails there is simply no offer.
    const better = await inBackground("findBetterModel", request).catch(() => undefined);
    if (player.machine === machine) this.#betterModel = better;
  }
}
