import { Spectrum, writeTape } from "../src/index.ts";
import { blamePolicy } from "./embed-policy.ts";
import { download } from "./files/download.ts";
import { keyAdvice, returnKeysAfterPointer } from "./input/index.ts";
import { followLink } from "./links/link.ts";
import type { Action, Remark } from "./player/caption.ts";
import { Player } from "./player/player.ts";
import { PlayerView } from "./player/player-view.ts";
import { creditedName, nameOf, startable } from "./player/tapes.ts";
import { watchForPrinting } from "./printer/index.ts";
import { Launcher } from "./session/launcher.ts";
import { Session } from "./session/session.ts";
import { Settings } from "./storage/settings.ts";
import css from "./styles/embed.css?inline";
import { messageOf } from "./ui/format.ts";
import { addStyles, el } from "./ui/index.ts";
import { Notices } from "./ui/notices.ts";

const MOST_PROGRAMS_OFFERED = 12;
const ROM_CREDIT = "Sinclair ROMs © Amstrad, distributed with its permission.";

/** `<jszx-spectrum tape="…" load="…" machine="…">`. It stores nothing, and takes keys only while it has the focus. */
class SpectrumElement extends HTMLElement {
  static readonly observedAttributes: readonly string[] = ["tape", "load", "machine"];
  readonly #root: ShadowRoot = this.attachShadow({ mode: "open" });
  readonly #sight: IntersectionObserver = new IntersectionObserver((entries) => {
    if (this.#parts) this.#parts.session.player.onShow = entries.at(-1)!.isIntersecting;
  });
  #parts: { session: Session; launcher: Launcher; view: PlayerView } | undefined;
  #loadQueued: boolean = false;

  async connectedCallback(): Promise<void> {
    addStyles(this.#root, css);
    const spectrum = await Spectrum.open(undefined, { wait: false })
      .catch(blamePolicy)
      .catch((error) => this.#showFailure(error));
    if (!spectrum || this.#parts || !this.isConnected) return;
    const session = new Session(new Player(spectrum, new Settings(false), new Notices()));
    const launcher = new Launcher(session);
    const view = new PlayerView(session, launcher, (note) => this.#hint(session, launcher, note));
    this.#parts = { session, launcher, view };
    this.#root.replaceChildren(
      el(
        "div",
        { class: "stage" },
        view.element,
        session.player.notices.element,
        el("small", { class: "credit" }, `jszx. ${ROM_CREDIT}`),
      ),
    );
    watchForPrinting(session, (roll) => view.element.after(roll));
    returnKeysAfterPointer(view.element, session.player.screen);
    session.player.screen.addEventListener("paste", (event) => {
      view.input.type(event.clipboardData?.getData("text/plain") ?? "");
    });
    this.#sight.observe(this);
    this.#load();
  }

  disconnectedCallback(): void {
    // An element that is only being moved keeps its machine.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#sight.disconnect();
      this.#parts?.view.dispose();
      this.#parts = undefined;
    });
  }

  attributeChangedCallback(): void {
    if (!this.#parts || this.#loadQueued) return;
    this.#loadQueued = true;
    queueMicrotask(() => this.#load());
  }

  #showFailure(error: unknown): undefined {
    const text = `jszx could not start: ${messageOf(error)}`;
    this.#root.replaceChildren(el("p", { class: "stage failure", role: "alert" }, text));
  }

  #load(): void {
    this.#loadQueued = false;
    if (!this.#parts) return;
    const { session, launcher } = this.#parts;
    const load = async (): Promise<void> => {
      const signal = session.begin();
      const task = session.player.notices.task("Fetching the tape", signal);
      const link = await followLink({ get: (name) => this.getAttribute(name) }, task).finally(task.end);
      await launcher.openLink(link, { signal, asks: false });
      if (this.autofocus) this.#parts?.view.present();
    };
    session.player.attempt(() => load().catch(blamePolicy));
  }

  #hint(session: Session, launcher: Launcher, note: string): Remark {
    const { tape, showing, running, ownTape, player } = session;
    const start = async (index: number): Promise<void> => {
      if (await player.attempt(() => launcher.run(tape!, index))) this.#parts?.view.present();
    };
    // A page that names one program offers the others only after a reset.
    const offered = tape && !(this.hasAttribute("load") && showing.program !== undefined) ? startable(tape) : [];
    const actions: Action[] = offered
      .filter((index) => index !== running)
      .slice(0, MOST_PROGRAMS_OFFERED)
      .map((index) => ({ label: `Run ${nameOf(tape!.files[index]!)}`, run: () => start(index) }));
    if (ownTape.files.length > 0) {
      actions.push({
        label: "Download what you saved",
        run: () => download("saved.tzx", writeTape(ownTape, "tzx").bytes),
      });
    }
    const file = tape?.files[running ?? -1];
    const title = `${file ? creditedName(file) : showing.title}.`;
    return { title, text: keyAdvice(player).gettingKeys, note, actions };
  }
}

if (!customElements.get("jszx-spectrum")) customElements.define("jszx-spectrum", SpectrumElement);
