import { JszxError, type ModelId, Spectrum, type Tape } from "../../src/index.ts";
import { blobOf, download } from "../files/download.ts";
import type { ReadRequest } from "../files/jobs.ts";
import type { Host, PanelName } from "../host.ts";
import type { Player, Remedy } from "../player/player.ts";
import { PlayerView } from "../player/player-view.ts";
import { readFile } from "../player/read-file.ts";
import { labelOf } from "../player/tapes.ts";
import { Drawer } from "../player/toolbar.ts";
import { Launcher } from "../session/launcher.ts";
import { Session } from "../session/session.ts";
import type { KeptWork } from "../session/workspace.ts";
import { Database } from "../storage/database.ts";
import { messageOf } from "../ui/format.ts";
import { hintFor } from "./hints.ts";
import { OwnTape } from "./own-tape.ts";
import { PlayerHost } from "./player-host.ts";
import { SessionStore } from "./session-store.ts";
import { share } from "./share.ts";
import { shelve } from "./shelf.ts";

const RZX_SIGNATURE = "RZX!";
const LISTING_ERROR = /:\d+:\d+: /;
const LARGEST_ROM = 65_536;
const LARGEST_RECORDING = 64 << 20;

/** Our own page: a machine, with everything that is kept for it and everything that can be done to it. */
export class Page extends PlayerHost implements Host {
  readonly session: Session;
  readonly launcher: Launcher;
  readonly database: Database;
  readonly sessions: SessionStore;
  readonly ownTape: OwnTape;
  readonly view: PlayerView;
  readonly download: Host["download"] = download;
  readonly showPanel: (name: PanelName) => Promise<void>;

  constructor(player: Player, showPanel: Host["showPanel"]) {
    super(player);
    this.showPanel = showPanel;
    this.session = new Session(player);
    this.launcher = new Launcher(this.session);
    this.database = new Database((message, run) =>
      player.notify(message, { kind: "error", lasting: true, action: { label: "Discard it", run } }),
    );
    this.sessions = new SessionStore(this.session, this.launcher, this.database);
    this.ownTape = new OwnTape(this.session, this.database);
    const rewind = new Drawer("Rewind", "history", "timeline", (strip) =>
      player.attempt(async () => (await import("../debug/timeline.ts")).mountTimeline(strip, this)),
    );
    this.view = new PlayerView(this.session, this.launcher, (note) => hintFor(this, note), [rewind]);
  }

  keep<Value>(key: string, work: KeptWork<Value>): () => void {
    return this.session.keep(key, work);
  }

  share(tape: Uint8Array, name: string): Promise<void> {
    return share(this, tape, name);
  }

  /** Starts something, and hands it the screen and the keys; or says why it could not be started. */
  async start(work: () => unknown, remedy?: Remedy): Promise<boolean> {
    const started = await this.player.attempt(work, remedy);
    if (started) this.view.present();
    return started;
  }

  async run(tape: Tape, program: number, playAs?: string): Promise<void> {
    await this.start(() => this.launcher.run(tape, program, { playAs }));
  }

  /** Opens whatever was chosen, dropped or pasted. */
  async open(contents: Blob | Uint8Array, name: string): Promise<void> {
    const file = contents instanceof Blob ? contents : blobOf(contents);
    const edit = async (): Promise<void> => {
      const { editListing } = await import("../editor/index.ts");
      await editListing(this, new Uint8Array(await file.arrayBuffer()), name);
    };
    const remedy: Remedy = (error) =>
      messageOf(error).startsWith(`${name}:`) && LISTING_ERROR.test(messageOf(error))
        ? { label: "Open in the editor", run: () => this.player.attempt(edit) }
        : undefined;
    await this.start(async () => {
      if (/\.rom$/i.test(name)) return this.useRom(this.player.machine.model.id, new File([file], name));
      if (/\.pok$/i.test(name) || (await file.slice(0, RZX_SIGNATURE.length).text()) === RZX_SIGNATURE) {
        const bytes = await readWhole(file, name, LARGEST_RECORDING, "64 MB");
        return (await import("../debug/index.ts")).openDebugFile(this, bytes, name);
      }
      return this.#openAndShelve({ file, name });
    }, remedy);
  }

  /** Reads a recording again, this time taking the repairs that it offered. */
  async repair(tape: Tape): Promise<void> {
    const { name, source } = labelOf(tape);
    await this.start(() => {
      if (source) return this.#openAndShelve({ ...source, repair: true });
      throw new JszxError(`Only what was decoded from ${name} is stored here. Open the recording again to repair it.`);
    });
  }

  /** Gives a model the user's own ROM, or with no file its original again, and restarts. */
  async useRom(model: ModelId, file: File | undefined): Promise<void> {
    if (file) {
      const bytes = await readWhole(file, file.name, LARGEST_ROM, "the 64K of the largest ROM");
      // A ROM of the wrong size is refused here, before anything has changed.
      await Spectrum.open(undefined, { machine: model, roms: [bytes], wait: false });
      this.session.ownRoms.set(model, bytes);
      await this.database.put({ store: "roms", record: { id: model, name: file.name, bytes } });
    } else {
      this.session.ownRoms.delete(model);
      await this.database.delete("roms", model);
    }
    await this.launcher.reset();
  }

  async #openAndShelve(request: ReadRequest): Promise<void> {
    const signal = this.session.begin();
    const opened = await readFile(this.player.notices, request, signal);
    if (!opened) return;
    await this.launcher.open(opened, { signal });
    shelve(this.database, opened);
  }
}

async function readWhole(file: Blob, name: string, limit: number, limitText: string): Promise<Uint8Array> {
  if (file.size > limit) throw new JszxError(`${name} is too big: it is over ${limitText}.`);
  return new Uint8Array(await file.arrayBuffer());
}
