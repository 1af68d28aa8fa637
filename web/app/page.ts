import { JszxError, type ModelId, Spectrum, type Tape, type TapeFile } from "../../src/index.ts";
import { blobOf, download } from "../files/download.ts";
import type { ReadRequest } from "../files/jobs.ts";
import type { Host, PanelName } from "../host.ts";
import type { Tabs } from "../panels/tabs.ts";
import type { Player, Remedy } from "../player/player.ts";
import { PlayerView } from "../player/player-view.ts";
import { readFile } from "../player/read-file.ts";
import { Drawer } from "../player/toolbar.ts";
import { watchForPrinting } from "../printer/index.ts";
import { Launcher } from "../session/launcher.ts";
import { Session } from "../session/session.ts";
import type { KeptWork } from "../session/workspace.ts";
import { Database } from "../storage/database.ts";
import { hintFor } from "./hints.ts";
import { OwnTape } from "./own-tape.ts";
import { PlayerHost } from "./player-host.ts";
import { SessionStore } from "./session-store.ts";
import { share } from "./share.ts";
import { shelve } from "./shelf.ts";

const LARGEST_ROM = 65_536;
const SYMBOL_FILE = /\.(sym|symbols?|map)$/i;

/** Our own page: a machine, with everything that is kept for it and everything that can be done to it. */
export class Page extends PlayerHost implements Host {
  readonly session: Session;
  readonly launcher: Launcher;
  readonly database: Database;
  readonly sessions: SessionStore;
  readonly ownTape: OwnTape;
  readonly view: PlayerView;
  /** Loads the code that keeps and shows printed paper. */
  readonly loadPrinter: () => Promise<unknown>;
  readonly download: Host["download"] = download;
  readonly showPanel: Host["showPanel"];
  readonly offerPanel: Host["offerPanel"];

  /** `onRestore` has, by the key of a piece of kept work, what to do before coming to a session that holds it. */
  constructor(player: Player, tabs: Tabs<PanelName>, onRestore: Readonly<Record<string, (page: Page) => unknown>>) {
    super(player);
    this.showPanel = tabs.show.bind(tabs);
    this.offerPanel = tabs.offer.bind(tabs);
    this.session = new Session(player);
    this.launcher = new Launcher(this.session);
    this.database = new Database((message, run) =>
      player.notify(message, { kind: "error", lasting: true, action: { label: "Discard it", run } }),
    );
    this.sessions = new SessionStore(this.session, this.launcher, this.database, (keys) =>
      Promise.all(keys.map((key) => player.report(() => onRestore[key]?.(this)))),
    );
    this.ownTape = new OwnTape(this.session, this.database);
    const rewind = new Drawer("Rewind", "history", "timeline", (strip) =>
      player.attempt(async () => (await import("../debug/timeline.ts")).mountTimeline(strip, this)),
    );
    this.view = new PlayerView(this.session, this.launcher, (note) => hintFor(this, note), [rewind]);
    this.loadPrinter = watchForPrinting(this.session, (roll) => tabs.element.prepend(roll));
  }

  keep<Value>(key: string, work: KeptWork<Value>): () => void {
    return this.session.keep(key, work);
  }

  async share(tape: Uint8Array, name: string): Promise<void> {
    await share(this, tape, name);
  }

  /** Starts something, and hands it the screen and the keys; or says why it could not be started. */
  async start(work: () => unknown, remedy?: Remedy): Promise<boolean> {
    const started = await this.player.attempt(work, remedy);
    if (started) this.view.present();
    return started;
  }

  /** `data` is the file that the program is to get when it loads one of that type. */
  async run(tape: Tape, program: number, data?: TapeFile): Promise<void> {
    await this.start(() => this.launcher.run(tape, program, { data }));
  }

  /** Opens whatever was chosen, dropped or pasted. */
  async open(contents: Blob | Uint8Array, name: string): Promise<void> {
    const file = contents instanceof Blob ? contents : blobOf(contents);
    const edit = async (): Promise<void> => {
      const { editListing } = await import("../editor/index.ts");
      await editListing(this, new Uint8Array(await file.arrayBuffer()), name);
    };
    const remedy: Remedy = (error) =>
      error instanceof JszxError && error.code === "listing-errors"
        ? { label: "Open in the editor", run: () => this.player.attempt(edit) }
        : undefined;
    if (SYMBOL_FILE.test(name))
      await this.player.attempt(async () => (await import("../debug/symbols.ts")).openSymbols(this, file, name));
    else await this.start(() => this.#open({ file, name }), remedy);
  }

  /** Gives a model the user's own ROM, or with no file its original again, and restarts. */
  async useRom(model: ModelId, file: File | undefined): Promise<void> {
    if (file && file.size > LARGEST_ROM) throw new JszxError(`${file.name} is too big: the largest ROM has 64K.`);
    await this.#setRom(model, file && { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) });
  }

  async #setRom(model: ModelId, rom: { name: string; bytes: Uint8Array } | undefined): Promise<void> {
    if (rom) {
      const { name, bytes } = rom;
      // A ROM of the wrong size is refused here, before anything has changed.
      await Spectrum.open(undefined, { machine: model, roms: [bytes], wait: false });
      this.session.ownRoms.set(model, bytes);
      await this.database.put({ store: "roms", record: { id: model, name, bytes } });
    } else {
      this.session.ownRoms.delete(model);
      await this.database.delete("roms", model);
    }
    await this.launcher.reset();
  }

  async #open(request: ReadRequest): Promise<void> {
    const signal = this.session.begin();
    const opened = await readFile(this.player.notices, request, signal);
    if (!opened) return;
    if (opened.kind === "rom") return this.#setRom(this.player.machine.model.id, opened);
    if (opened.kind === "pokes") return (await import("../debug/pokes.ts")).offerPok(this, opened.text, opened.name);
    // A recording may have taken minutes to read, and its start may yet be aborted.
    if (opened.kind === "tape") shelve(this.database, opened, request);
    if (opened.kind === "replay") {
      const { rzxSessionOf } = await import("../debug/rzx-session.ts");
      await rzxSessionOf(this).open(opened.bytes, opened.name, signal);
    } else await this.launcher.open(opened, { signal });
    if (opened.kind !== "tape") shelve(this.database, opened, request);
  }
}
