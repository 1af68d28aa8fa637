import { undo } from "@codemirror/commands";
import { forceLinting } from "@codemirror/lint";
import { EditorView, type ViewUpdate } from "@codemirror/view";
import { type Build, buildListing, dialectOf, printableName } from "../../src/index.ts";
import type { Host } from "../host.ts";
import { button, el } from "../ui/index.ts";
import { Checker } from "./checking.ts";
import { followDebugger } from "./debug-marks.ts";
import { keepDraft, showEarlierDrafts } from "./earlier-drafts.ts";
import { MachineLink } from "./link.ts";
import { isRewrite, standingField } from "./standing.ts";
import { createView } from "./view.ts";

type GoodBuild = Required<Build>;

/** From here up, a header's start line means that there is none. */
const NO_AUTOSTART_FROM = 0x4000;

function nameOf({ file }: Build): string {
  return (file && printableName(file.header.name)) || "program";
}

/** The editor, with its buttons and what it has to say. */
export class EditorPanel {
  readonly element: HTMLElement;
  private readonly link: MachineLink;
  private readonly view: EditorView;
  private readonly checker: Checker = new Checker((text) => this.build(text));
  private readonly keepVariables: HTMLInputElement = el("input", { type: "checkbox" });
  /** Aborted when the text next changes, which takes away the notices that are about it. */
  private textAsItIs: AbortController = new AbortController();

  constructor(private readonly host: Host) {
    const run = this.withBuild((build, text) => this.run(build, text));
    this.view = createView({
      text: "",
      dialect: () => dialectOf(host.spectrum.machine.model.id),
      run,
      extensions: [this.checker.extension, EditorView.updateListener.of((update) => this.onUpdate(update))],
    });
    const parted = el(
      "p",
      { class: "basic-parted", hidden: true },
      el("span", {}, "This is your draft. The machine has another program."),
      button({
        label: "Show that one",
        small: true,
        onclick: () => this.replaceText("The machine's program", () => this.link.showMachines()),
      }),
    );
    this.link = new MachineLink(this.view, host, {
      onParted: (hasOther) => parted.toggleAttribute("hidden", !hasOther),
      onShown: (hasSavedVariables) => {
        this.keepVariables.checked = hasSavedVariables;
      },
    });
    followDebugger(this.view, () => host.paused);
    this.element = el("div", { class: "basic-editor" }, this.toolbar(run), parted, this.view.dom, this.checker.element);
  }

  showListing(text: string): void {
    this.replaceText("The listing", () => this.link.showText(text));
  }

  private toolbar(run: () => void): HTMLElement {
    const { host } = this;
    const runButton = button({ label: "Run", icon: "play", kind: "primary", small: true, onclick: run });
    runButton.title = "Send this program to the machine, and start it (Ctrl+Enter)";
    const hint = "Start with the variables that are in memory now, as GO TO does";
    const saveTape = this.withBuild((build) => host.download(`${nameOf(build)}.tap`, build.tape));
    const share = this.withBuild((build) => host.share(build.tape, `${nameOf(build)}.tap`));
    const earlier = (): Promise<void> =>
      showEarlierDrafts(host, (text) => this.replaceText("An earlier draft", () => this.link.showText(text)));
    const download = (label: string, onclick: () => void): HTMLElement => {
      const element = button({ label, icon: "download", small: true, onclick });
      element.setAttribute("aria-label", `Download as ${label.toLowerCase()}`);
      return element;
    };
    return el(
      "div",
      { class: "row basic-tools" },
      runButton,
      el("label", { title: hint }, this.keepVariables, "Keep variables"),
      el(
        "div",
        { class: "row" },
        button({ label: "Earlier drafts", icon: "history", iconOnly: true, small: true, onclick: earlier }),
        download("Text", () => void this.saveText()),
        download("Tape", saveTape),
        button({ label: "Share", icon: "link", small: true, onclick: share }),
      ),
    );
  }

  private build(text: string): Promise<Build> {
    return buildListing([{ name: "program", text }], { prefer: this.host.spectrum.machine.model.id });
  }

  /** Makes an action of something that needs the program built. If it has an error, the cursor goes there instead. */
  private withBuild(use: (build: GoodBuild, text: string) => void | Promise<void>): () => Promise<void> {
    return async (): Promise<void> => {
      const text = this.view.state.doc.toString();
      const until = this.textAsItIs.signal;
      try {
        const build = await this.build(text);
        const error = build.problems.find(({ severity }) => severity === "error");
        if (!error) return await use(build as GoodBuild, text);
        forceLinting(this.view);
        this.checker.goTo(this.view, error);
        this.host.notify(error.message, { kind: "error", until });
      } catch (error) {
        this.host.notify((error as Error).message, { kind: "error", until });
      }
    };
  }

  private async run(build: GoodBuild, text: string): Promise<void> {
    const { host } = this;
    const { machine } = host.spectrum;
    const { header, data } = build.file;
    const fitsMachine = [dialectOf(machine.model.id), "48"].includes(dialectOf(build.machine));
    const isEdit = this.link.holdsMachinesProgram;
    await this.link.onSending(data.subarray(0, header.parameter2), text);
    if (header.type === "program" && fitsMachine) {
      const hasOwnVariables = data.length > header.parameter2;
      const kept = this.keepVariables.checked && !hasOwnVariables ? machine.program()?.variables : undefined;
      const program = {
        bytes: Uint8Array.from([...data, ...(kept ?? [])]),
        variablesAt: header.parameter2,
        autostart: header.parameter1 < NO_AUTOSTART_FROM ? header.parameter1 : 0,
        name: nameOf(build),
        keepMemory: true,
      };
      host.session.loadProgram(program, isEdit);
    } else await host.open(build.tape, `${nameOf(build)}.tap`);
    host.screen.focus();
  }

  /** A draft with errors is worth keeping too. */
  private async saveText(): Promise<void> {
    const text = this.view.state.doc.toString();
    this.host.download(`${await this.build(text).then(nameOf, () => "program")}.bas`, text);
  }

  private onUpdate(update: ViewUpdate): void {
    // The link puts a stored draft in while it is still being made.
    this.link?.onUpdate(update);
    if (!update.docChanged) return;
    this.textAsItIs.abort();
    this.textAsItIs = new AbortController();
    const { startState, transactions } = update;
    if (startState.field(standingField).isOwn && transactions.some(isRewrite))
      keepDraft(this.host, String(startState.doc));
  }

  private async replaceText(withWhat: string, replace: () => void): Promise<void> {
    const draft = this.link.isDraft ? this.view.state.doc.toString() : undefined;
    replace();
    if (draft === undefined) return;
    const until = this.textAsItIs.signal;
    const fate = (await keepDraft(this.host, draft)) ? "is kept under Earlier drafts" : "could not be stored";
    const action = { label: "Undo", run: (): void => void undo(this.view) };
    this.host.notify(`${withWhat} has taken the place of your draft, which ${fate}.`, { action, until });
  }
}
