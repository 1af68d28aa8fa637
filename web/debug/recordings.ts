import { type Machine, RzxRecorder } from "../../src/index.ts";
import { Emitter } from "../../src/internal.ts";
import type { Host } from "../host.ts";
import type { Recording } from "../storage/records.ts";
import { newId } from "../ui/id.ts";
import { framesPerSecond } from "./view.ts";

const STORE_EVERY_MS = 3000;
/** However long a recording grows, storing it uses no more than this share of the time. */
const LARGEST_SHARE = 0.02;

interface Making {
  readonly id: string;
  readonly time: number;
  readonly recorder: RzxRecorder;
  machine: Machine;
}

/** Makes recordings of the machine on the screen. Each is in the database from its first seconds until it is deleted. */
export class Recordings extends Emitter<{ change: [] }> {
  /** The newest first, without the one that is being made. */
  all: readonly Recording[] = [];
  readonly #host: Host;
  /** Finished, and not yet in the database, perhaps because it is full. */
  readonly #unstored: Set<Recording> = new Set();
  readonly #changed: () => void;
  #making: Making | undefined;
  #storeAt: number = 0;

  constructor(host: Host) {
    super();
    this.#host = host;
    let wasCutShort = false;
    this.#changed = host.keep("recording", {
      capture: () => this.#making && { version: 1 },
      restore: (wasRecording) => {
        wasCutShort = wasRecording !== undefined && !this.#making;
      },
    });
    const sayIfCutShort = (): void => {
      if (!wasCutShort) return;
      this.#changed();
      host.notify("Nothing is being recorded in this tab now. What was recorded is kept under Inspect, in Record.");
    };
    sayIfCutShort();
    host.session.on("workspace", sayIfCutShort);
    host.on("machine", () => this.#follow());
    host.on("draw", () => performance.now() >= this.#storeAt && this.#storeSoFar());
    host.on("pace", () => this.#storeSoFar());
    addEventListener("pagehide", () => this.#storeSoFar());
    host.database.on("recordings", () => this.#refresh());
    this.#refresh();
  }

  /** The length of the recording that is being made, if one is. */
  get secondsSoFar(): number | undefined {
    return this.#making && this.#making.recorder.frames / framesPerSecond(this.#making.machine);
  }

  start(): void {
    if (this.#making) return;
    const { machine } = this.#host.spectrum;
    this.#making = { id: newId(), time: Date.now(), recorder: new RzxRecorder(machine), machine };
    this.#storeAt = performance.now() + STORE_EVERY_MS;
    this.#changed();
  }

  async finish(): Promise<void> {
    if (!this.#making) return;
    const hasFrames = this.#making.recorder.frames > 0;
    const record = this.#recordOf(this.#making.recorder.finish());
    this.#making = undefined;
    this.#changed();
    if (hasFrames) await this.#put(record);
  }

  async remove(record: Recording): Promise<void> {
    if (!this.#unstored.delete(record) && !(await this.#host.database.delete("recordings", record.id))) return;
    await this.#refresh();
    this.#host.notify("The recording has been deleted.", { action: { label: "Undo", run: () => this.#put(record) } });
  }

  async #put(record: Recording): Promise<void> {
    const { database } = this.#host;
    this.#unstored.add(record);
    this.#list(this.all);
    if (await database.put({ store: "recordings", record })) {
      this.#unstored.delete(record);
      return;
    }
    const action = { label: "Download it", run: () => this.#host.download(`${record.name}.rzx`, record.bytes) };
    this.#host.notify(`${database.trouble}, so the recording was not stored.`, {
      kind: "error",
      lasting: true,
      action,
    });
  }

  #recordOf(bytes: Uint8Array): Recording {
    const { id, time, machine } = this.#making!;
    return { id, time, name: "recording", seconds: this.secondsSoFar!, bytes, roms: machine.capture().roms };
  }

  #storeSoFar(): void {
    if (!this.#making?.recorder.frames) return;
    const start = performance.now();
    this.#host.database.put({ store: "recordings", record: this.#recordOf(this.#making.recorder.soFar()) });
    this.#storeAt = start + Math.max(STORE_EVERY_MS, (performance.now() - start) / LARGEST_SHARE);
  }

  async #refresh(): Promise<void> {
    this.#list((await this.#host.database.allIfReadable("recordings")) ?? this.all);
  }

  #list(stored: readonly Recording[]): void {
    const byId = new Map([...stored, ...this.#unstored].map((record) => [record.id, record]));
    this.all = [...byId.values()].filter(({ id }) => id !== this.#making?.id).sort((a, b) => b.time - a.time);
    this.emit("change");
  }

  /** A recording follows the user to the program that they start. */
  #follow(): void {
    const { machine } = this.#host.spectrum;
    if (!this.#making || this.#making.machine === machine) return;
    if (machine.model === this.#making.machine.model) {
      this.#making.recorder.moveTo(machine);
      this.#making.machine = machine;
      return;
    }
    this.finish();
    this.start();
    this.#host.notify(
      "This is another model, so a new recording has begun. The last is kept under Inspect, in Record.",
    );
  }
}
