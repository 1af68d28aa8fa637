import { GifRecorder, type Machine, Replay, RzxRecorder } from "../../src/index.ts";
import type { Host } from "../host.ts";
import { stem } from "../ui/format.ts";
import { framesPerSecond } from "./view.ts";

export interface Take {
  readonly name: string;
  readonly bytes: Uint8Array;
  readonly seconds: number;
  /** The user's own ROMs, if it was made with them. RZX has no place for them. */
  readonly roms: readonly Uint8Array[] | undefined;
}

/** Makes recordings of the machine on the screen, and plays them there. */
export class RzxSession {
  recorder: RzxRecorder | undefined;
  replay: Replay | undefined;
  /** The recording that was last made or opened. */
  take: Take | undefined;
  readonly #host: Host;
  #machine: Machine;
  #wasPlaying: boolean = false;
  /** The replay is ending because the user has asked for that. */
  #isTakingOver: boolean = false;

  constructor(host: Host) {
    this.#host = host;
    this.#machine = host.spectrum.machine;
    host.on("machine", () => this.#follow());
    host.on("before-frame", () => {
      this.#wasPlaying = this.replay?.ended === false;
    });
    host.on("frame", () => {
      const isAtEnd = this.#wasPlaying && this.replay?.ended && !this.#isTakingOver;
      this.#isTakingOver &&= this.replay?.ended === false;
      if (!isAtEnd) return;
      host.paused = true;
      host.notify("The recording has ended.", { action: { label: "Play on", run: () => this.takeOver() } });
    });
  }

  get recordedSeconds(): number {
    return (this.recorder?.frames ?? 0) / framesPerSecond(this.#machine);
  }

  record(): void {
    this.recorder = new RzxRecorder(this.#machine);
    this.takeOver();
  }

  finish(): void {
    const seconds = this.recordedSeconds;
    this.take = { name: "recording", bytes: this.recorder!.finish(), seconds, roms: this.#machine.capture().roms };
    this.recorder = undefined;
  }

  /** Throws if the file cannot be played, and then nothing has changed. */
  async play(bytes: Uint8Array, name: string): Promise<void> {
    const replay = new Replay(bytes);
    const snapshot = replay.snapshot();
    const before = this.#machine;
    if (this.recorder) this.finish();
    await this.#host.open(snapshot, `${stem(name)}.szx`);
    const machine = this.#machine;
    if (machine === before) return;
    replay.start(machine);
    this.replay = replay;
    this.#isTakingOver = false;
    const seconds = replay.frames / framesPerSecond(machine);
    this.take = { name: stem(name), bytes, seconds, roms: machine.capture().roms };
    this.#host.notify(`Replaying ${name}.`, { action: { label: "Take over", run: () => this.takeOver() } });
  }

  /** Ends any replay, and gives the keys back to the user. */
  takeOver(): void {
    this.replay?.stop();
    this.#isTakingOver = true;
    this.#host.paused = false;
    this.#host.screen.focus({ preventScroll: true });
  }

  /** A recording follows the user to the program that they start. */
  #follow(): void {
    const [before, { machine }] = [this.#machine, this.#host.spectrum];
    if (machine === before) return;
    this.#machine = machine;
    this.replay = undefined;
    if (machine.model === before.model) this.recorder?.moveTo(machine);
    else if (this.recorder) {
      this.finish();
      this.recorder = new RzxRecorder(machine);
      this.#host.notify("This is another model, so the recording has begun again.");
    }
  }
}

/** Plays a take on a machine of its own, out of sight. It gives up if `onProgress` returns false. */
export async function gifOf(take: Take, onProgress: (fraction: number) => boolean): Promise<Uint8Array | undefined> {
  const replay = new Replay(take.bytes);
  const spectrum = await replay.open({ roms: take.roms });
  const pieces: BlobPart[] = [];
  const gif = new GifRecorder(spectrum.machine, (bytes) => pieces.push(bytes as BlobPart));
  spectrum.timeout = Infinity;
  await spectrum.waitFor(() => replay.ended || !onProgress(replay.played / replay.frames));
  if (!replay.ended) return undefined;
  gif.finish();
  return new Uint8Array(await new Blob(pieces).arrayBuffer());
}

const sessions = new WeakMap<Host, RzxSession>();

export function rzxSessionOf(host: Host): RzxSession {
  if (!sessions.has(host)) sessions.set(host, new RzxSession(host));
  return sessions.get(host)!;
}
