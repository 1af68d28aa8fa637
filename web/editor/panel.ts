import { undo } from "@codemirror/commands";
import { forceLinting } from "@codemirror/lint";
import { EditorView } from "@codemirror/view";
import { type Build, buildListing, dialectOf, printableName } from "../../src/index.ts";
import type { Host } from "../host.ts";
import { button, el } from "../ui/index.ts";
import { Checker } from "./checking.ts";
import { followDebugger } from "./debug-marks.ts";
import { MachineLink } from "./link.ts";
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

  constructor(private readonly host: Host) {
    const run = this.withBuild((build) => this.run(build));
    this.view = createView({
      text: "",
      dialect: () => dialectOf(host.spectrum.machine.model.id),
      run,
      extensions: [this.checker.extension, EditorView.updateListener.of((update) => this.link?.onUpdate(update))],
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
    this.replaceText("The listing", () => this.link.showListing(text));
  }

  private toolbar(run: () => void): HTMLElement {
    const { host } = this;
    const runButton = button({ label: "Run", icon: "play", kind: "primary", small: true, onclick: run });
    runButton.title = "Send this program to the machine, and start it (Ctrl+Enter)";
    const hint = "Start with the variables that are in memory now, as GO TO does";
    const saveTape = this.withBuild((build) => host.download(`${nameOf(build)}.tap`, build.tape));
    const share = this.withBuild((build) => host.share(build.tape, `${nameOf(build)}.tap`));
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
  private withBuild(use: (build: GoodBuild) => void | Promise<void>): () => Promise<void> {
    return async (): Promise<void> => {
      try {
        const build = await this.build(this.view.state.doc.toString());
        const error = build.problems.find(({ severity }) => severity === "error");
        if (!error) return await use(build as GoodBuild);
        forceLinting(this.view);
        this.checker.goTo(this.view, error);
        this.host.notify(error.message, { kind: "error" });
      } catch (error) {
        this.host.notify((error as Error).message, { kind: "error" });
      }
    };
  }

  private async run(build: GoodBuild): Promise<void> {
    const { host } = this;
    const { machine } = host.spectrum;
    const { header, data } = build.file;
    const fitsMachine = [dialectOf(machine.model.id), "48"].includes(dialectOf(build.machine));
    if (header.type === "program" && fitsMachine) {
      const hasOwnVariables = data.length > header.parameter2;
      const kept = this.keepVariables.checked && !hasOwnVariables ? machine.program()?.variables : undefined;
      machine.loadProgram({
        bytes: Uint8Array.from([...data, ...(kept ?? [])]),
        variablesAt: header.parameter2,
        autostart: header.parameter1 < NO_AUTOSTART_FROM ? header.parameter1 : 0,
        name: nameOf(build),
        keepMemory: true,
      });
    } else await host.open(build.tape, `${nameOf(build)}.tap`);
    await this.link.onSent(data.subarray(0, header.parameter2));
    host.paused = false;
    host.screen.focus();
  }

  /** A draft with errors is worth keeping too. */
  private async saveText(): Promise<void> {
    const text = this.view.state.doc.toString();
    this.host.download(`${await this.build(text).then(nameOf, () => "program")}.bas`, text);
  }

  private replaceText(withWhat: string, replace: () => void): void {
    const hadDraft = this.link.isOwn;
    replace();
    const action = { label: "Undo", run: (): void => void undo(this.view) };
    if (hadDraft) this.host.notify(`${withWhat} has taken the place of your draft.`, { action });
  }
}
