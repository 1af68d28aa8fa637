import { GifRecorder, type Machine, Replay } from "../../src/index.ts";
import type { Host } from "../host.ts";
import type { Recording } from "../storage/records.ts";
import { stem } from "../ui/format.ts";
import { newId } from "../ui/id.ts";
import { Recordings } from "./recordings.ts";
import { framesPerSecond } from "./view.ts";

/** Makes recordings of the machine on the screen, and plays them there. */
export class RzxSession {
  readonly recordings: Recordings;
  replay: Replay | undefined;
  /** The file that was last opened. The shelf keeps it. */
  opened: Recording | undefined;
  readonly #host: Host;
  #wasPlaying: boolean = false;
  /** Withdraws what was last said about the replay. */
  #notice: AbortController = new AbortController();

  constructor(host: Host) {
    this.#host = host;
    this.recordings = new Recordings(host);
    host.session.on("leaving", () => {
      this.#stop();
      this.replay = undefined;
    });
    host.on("before-frame", () => {
      this.#wasPlaying = this.replay?.ended === false;
    });
    host.on("frame", () => {
      if (!this.#wasPlaying || !this.replay?.ended) return;
      host.paused = true;
      this.#say("The recording has ended.", "Play on");
    });
    // The machine has been paused at the end or by a fault, or is running on from there.
    host.on("pace", () => this.replay?.ended && this.#notice.abort());
  }

  record(): void {
    this.takeOver();
    this.recordings.start();
  }

  /** Throws if the file cannot be played, and then nothing has changed. */
  async open(bytes: Uint8Array, name: string, signal: AbortSignal): Promise<void> {
    const recording = { id: newId(), time: Date.now(), name: stem(name), seconds: 0, bytes };
    const { frames } = await this.play(recording, signal);
    this.opened = { ...recording, seconds: frames / framesPerSecond(this.#host.spectrum.machine) };
  }

  async play({ bytes, name, roms }: Omit<Recording, "seconds">, signal?: AbortSignal): Promise<Replay> {
    const replay = new Replay(bytes);
    const showing = { title: name, reason: "the recording was made on one", isSnapshot: true };
    const prepare = (machine: Machine): void => {
      replay.start(machine);
      this.recordings.finish();
    };
    await this.#host.launcher.resume(replay.snapshot(), showing, { roms, prepare, signal });
    this.replay = replay;
    this.#say(`Replaying ${name}.rzx.`, "Take over");
    return replay;
  }

  /** Ends any replay, and gives the keys back to the user. */
  takeOver(): void {
    this.#stop();
    this.#host.paused = false;
    this.#host.screen.focus({ preventScroll: true });
  }

  /** A replay has the machine's ports until its frame is over, so that frame is run now. */
  #stop(): void {
    this.#notice.abort();
    const { replay } = this;
    replay?.stop();
    try {
      while (replay && !replay.ended) this.#host.spectrum.machine.run();
    } catch {
      // Going out of step ends it just as well.
    }
  }

  #say(text: string, label: string): void {
    this.#notice.abort();
    this.#notice = new AbortController();
    this.#host.notify(text, { action: { label, run: () => this.takeOver() }, until: this.#notice.signal });
  }
}

/** Plays a recording on a machine of its own, out of sight. It gives up if `onProgress` returns false. */
export async function gifOf(
  recording: Recording,
  onProgress: (fraction: number) => boolean,
): Promise<Uint8Array | undefined> {
  const replay = new Replay(recording.bytes);
  const spectrum = await replay.open({ roms: recording.roms });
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
