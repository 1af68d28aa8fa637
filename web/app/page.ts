import { JszxError, type ModelId, Spectrum, type Tape } from "../../src/index.ts";
import { blobOf, download } from "../files/download.ts";
import type { ReadRequest } from "../files/jobs.ts";
import type { Host } from "../host.ts";
import { Case } from "../player/case.ts";
import { Operator } from "../player/operator.ts";
import type { Player, Remedy } from "../player/player.ts";
import { readFile } from "../player/read-file.ts";
import { labelOf } from "../player/tapes.ts";
import { Drawer } from "../player/toolbar.ts";
import { Database } from "../storage/database.ts";
import { Desks } from "./desks.ts";
import { hintFor } from "./hints.ts";
import { OwnTape } from "./own-tape.ts";
import { share } from "./share.ts";
import { shelve } from "./shelf.ts";

const RZX_SIGNATURE = "RZX!";
const LISTING_ERROR = /:\d+:\d+: /;
const LARGEST_ROM = 65_536;
const LARGEST_RECORDING = 64 << 20;

type History = ReturnType<typeof import("../debug/history.ts").attachHistory>;

/** Our own page: a machine, with everything that is kept for it and everything that can be done to it. */
export class Page {
  readonly player: Player;
  readonly operator: Operator;
  readonly database: Database;
  readonly desks: Desks;
  readonly ownTape: OwnTape;
  readonly machineCase: Case;
  readonly host: Host;
  #history: Promise<History> | undefined;

  constructor(player: Player, showPanel: Host["showPanel"]) {
    this.player = player;
    this.operator = new Operator(player);
    this.database = new Database((message, run) =>
      player.notify(message, { kind: "error", lasting: true, action: { label: "Discard it", run } }),
    );
    this.desks = new Desks(this.operator, this.database);
    this.ownTape = new OwnTape(this.operator, this.database);
    const rewind = new Drawer("Rewind", "history", "timeline", (strip) =>
      player.attempt(async () => (await this.keepHistory()).timeline(strip)),
    );
    this.machineCase = new Case(this.operator, (note) => hintFor(this, note), [rewind]);
    this.host = Object.assign(player, {
      open: (bytes: Uint8Array, name: string) => this.open(blobOf(bytes), name),
      download,
      share: (tape: Uint8Array, name: string) => share(this, tape, name),
      recall: async (key: string) => this.desks.draft(key),
      remember: (key: string, text: string) => this.desks.setDraft(key, text),
      showPanel,
    });
  }

  /** Starts keeping the past, if it is not being kept already. */
  keepHistory(): Promise<History> {
    this.#history ??= import("../debug/history.ts").then(({ attachHistory }) => attachHistory(this.host));
    return this.#history;
  }

  /** Starts something, and hands it the screen and the keys; or says why it could not be started. */
  async start(work: () => unknown, remedy?: Remedy): Promise<boolean> {
    const started = await this.player.attempt(work, remedy);
    if (started) this.machineCase.present();
    return started;
  }

  async run(tape: Tape, program: number, playAs?: string): Promise<void> {
    await this.start(() => this.operator.run(tape, program, { playAs }));
  }

  /** Opens whatever was chosen, dropped or pasted. */
  async open(file: Blob, name: string): Promise<void> {
    const edit = async (): Promise<void> => {
      const { editListing } = await import("../editor/index.ts");
      await editListing(this.host, new Uint8Array(await file.arrayBuffer()), name);
    };
    const remedy: Remedy = (message) =>
      message.startsWith(`${name}:`) && LISTING_ERROR.test(message)
        ? { label: "Open in the editor", run: () => this.player.attempt(edit) }
        : undefined;
    await this.start(async () => {
      if (/\.rom$/i.test(name)) return this.useRom(this.player.machine.model.id, new File([file], name));
      if (/\.pok$/i.test(name) || (await file.slice(0, RZX_SIGNATURE.length).text()) === RZX_SIGNATURE) {
        const bytes = await readWhole(file, name, LARGEST_RECORDING, "64 MB");
        return (await import("../debug/index.ts")).openDebugFile(this.host, bytes, name);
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
      this.operator.ownRoms.set(model, bytes);
      await this.database.put({ store: "roms", record: { id: model, name: file.name, bytes } });
    } else {
      this.operator.ownRoms.delete(model);
      await this.database.delete("roms", model);
    }
    await this.operator.reset();
  }

  async #openAndShelve(request: ReadRequest): Promise<void> {
    const opened = await readFile(this.player.notices, request);
    if (!opened) return;
    await this.operator.open(opened);
    shelve(this.database, opened);
  }
}

async function readWhole(file: Blob, name: string, limit: number, limitText: string): Promise<Uint8Array> {
  if (file.size > limit) throw new JszxError(`${name} is too big: it is over ${limitText}.`);
  return new Uint8Array(await file.arrayBuffer());
}
