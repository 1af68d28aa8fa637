import { el } from "../ui/index.ts";

export interface Tab {
  readonly label: string;
  /** Wants more room than a cassette does. */
  readonly wide?: boolean;
  /** Has no tab until it is first shown, so that the first screen stays simple. */
  readonly onDemand?: boolean;
  /** Called when it is first shown. Resolving to false means that it failed, and should be tried again next time. */
  fill(container: HTMLElement): Promise<boolean>;
}

const ARROWS: Readonly<Record<string, number>> = { ArrowLeft: -1, ArrowRight: 1 };

/** The column beside the screen. */
export class Tabs<Name extends string> {
  readonly element: HTMLElement = el("div", { class: "side" });
  readonly #tabs: Readonly<Record<Name, Tab>>;
  readonly #parts: Map<Name, { tab: HTMLElement; panel: HTMLElement; filled?: Promise<boolean> }> = new Map();

  constructor(tabs: Readonly<Record<Name, Tab>>) {
    this.#tabs = tabs;
    const names = Object.keys(tabs) as Name[];
    const list = el("div", { class: "tabs", role: "tablist", "aria-label": "Beside the screen" });
    this.element.append(list);
    for (const name of names) {
      const onkeydown = ({ key }: KeyboardEvent): void => {
        const listed = names.filter((each) => !this.#parts.get(each)!.tab.hidden);
        const next = ARROWS[key] && listed.at((listed.indexOf(name) + ARROWS[key]) % listed.length);
        if (!next) return;
        this.show(next);
        this.#parts.get(next)?.tab.focus();
      };
      const [tabId, panelId] = [`tab-${name}`, `panel-${name}`];
      const tab = el(
        "button",
        { type: "button", role: "tab", id: tabId, "aria-controls": panelId, onclick: () => this.show(name), onkeydown },
        tabs[name].label,
      );
      const panel = el("div", { class: "panel", role: "tabpanel", id: panelId, "aria-labelledby": tabId });
      panel.hidden = true;
      tab.hidden = tabs[name].onDemand === true;
      list.append(tab);
      this.element.append(panel);
      this.#parts.set(name, { tab, panel });
    }
  }

  async show(name: Name): Promise<void> {
    for (const [each, { tab, panel }] of this.#parts) {
      tab.ariaSelected = String(each === name);
      tab.tabIndex = each === name ? 0 : -1;
      panel.hidden = each !== name;
    }
    this.element.classList.toggle("wide", this.#tabs[name].wide === true);
    await this.offer(name);
  }

  /** Gives a panel its tab and its contents, and leaves the one that is on show where it is. */
  async offer(name: Name): Promise<void> {
    const part = this.#parts.get(name)!;
    part.tab.hidden = false;
    if (this.#tabs[name].onDemand) part.tab.parentElement!.classList.add("crowded");
    part.filled ??= this.#tabs[name].fill(part.panel);
    if (!(await part.filled)) part.filled = undefined;
  }
}
