import { type Disk, type Machine, writeDisk } from "../../src/index.ts";
import { Emitter, sameBytes } from "../../src/internal.ts";
import type { Host } from "../host.ts";
import { DRIVE } from "../player/drive.ts";

export interface WrittenDisk {
  readonly disk: Disk;
  readonly time: number;
}

interface KeptDisks {
  readonly version: 1;
  readonly disks: readonly WrittenDisk[];
}

/**
 * The disks that a tab's machines have written to, each as it was last written. The disk in the drive goes back in time
 * with its machine, and is gone when another program starts. These stay until the user erases them.
 */
export class WrittenDisks extends Emitter<{ change: [] }> {
  readonly #host: Host;
  readonly #changed: (() => void) | undefined;
  #disks: readonly WrittenDisk[] = [];
  /** The disk in the drive when it was last looked at. */
  #seen: Disk | undefined;

  constructor(host: Host) {
    super();
    const { session } = host;
    this.#host = host;
    session.player.follow((machine) => {
      this.#see(host.spectrum.disk);
      return this.#listenTo(machine);
    });
    // A machine may be replaced in the very frame in which it wrote.
    session.on("leaving", () => this.#lookForWrite());
    this.#changed = host.keep<KeptDisks>("disks", {
      capture: () => (this.#disks.length > 0 ? { version: 1, disks: this.#disks } : undefined),
      restore: (kept) => this.#set(kept?.disks ?? []),
    });
  }

  /** The newest first. */
  get all(): readonly WrittenDisk[] {
    return this.#disks;
  }

  /** Gives the function that puts it back. */
  erase(written: WrittenDisk): () => void {
    this.#set(this.#disks.filter((each) => each !== written));
    return (): void => this.#set([written, ...this.#disks]);
  }

  #listenTo(machine: Machine): (() => void)[] {
    return [
      machine.on("device", (id) => id === DRIVE && this.#lookForWrite()),
      machine.on("restore", () => this.#see(this.#host.spectrum.disk)),
      machine.on("input", (input) => {
        if (input.kind !== "device" || input.device !== DRIVE) return;
        this.#lookForWrite();
        this.#seen = (input.input as { disk: Disk | undefined }).disk;
        queueMicrotask(() => this.emit("change"));
      }),
    ];
  }

  #see(disk: Disk | undefined): void {
    this.#seen = disk;
    this.emit("change");
  }

  /** A write takes the place only of the very disk that it was made to. After a rewind it begins another. */
  #lookForWrite(): void {
    const [before, { disk }] = [this.#seen, this.#host.spectrum];
    if (!disk || !before || disk === before) return;
    this.#seen = disk;
    const replaced =
      this.#disks.find((each) => each.disk === before) ?? this.#disks.find((each) => isSameDisk(each.disk, before));
    this.#set([{ disk, time: Date.now() }, ...this.#disks.filter((each) => each !== replaced)]);
  }

  #set(disks: readonly WrittenDisk[]): void {
    this.#disks = disks;
    this.#changed?.();
    this.emit("change");
  }
}

/** A reload makes two copies of what was one disk. */
export function isSameDisk(one: Disk, other: Disk): boolean {
  return one === other || (one.name === other.name && sameBytes(writeDisk(one), writeDisk(other)));
}
