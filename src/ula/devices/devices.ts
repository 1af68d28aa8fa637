import { JszxError } from "../../errors.ts";
import { ADD_ON_IDS, type AddOnId, type DeviceId } from "../models.ts";
import { firstMismatch } from "../plain-data.ts";
import type { BoardState } from "../state.ts";
import type { Device, DeviceContext } from "./device.ts";
import { matches, type PortHandler, type PortMap } from "./port-map.ts";
import type { Scheduler, Timer } from "./scheduler.ts";
import { deviceType } from "./table.ts";

/** The add-ons that the user has attached (true) or refused (false). The rest are left to the file and the program. */
export type AddOnChoices = Readonly<Partial<Record<AddOnId, boolean>>>;

export interface Announcement {
  readonly device: DeviceId;
  readonly note: string | undefined;
}

interface Attached {
  readonly device: Device;
  /** Its state when it was new, which shows what shape a stored one must have. */
  readonly sample: unknown;
  detach(): void;
}

type Hardware = Pick<DeviceContext, "model" | "memory" | "inputs" | "latches" | "latch">;

/** A board's devices: those that its model has built in, and the add-ons that are attached. */
export class Devices {
  /** What the devices have announced. Whoever passes it on empties it. */
  readonly announcements: Announcement[] = [];
  private readonly attached: Map<DeviceId, Attached> = new Map();
  /** For each add-on that is being watched for, the function that ends the watch. */
  private readonly watches: Map<AddOnId, () => void> = new Map();
  private chosen: AddOnChoices = {};

  constructor(
    private readonly hardware: Hardware,
    private readonly ports: PortMap,
    private readonly scheduler: Scheduler,
    private readonly autoAttach: boolean,
  ) {
    for (const id of hardware.model.devices) this.attach(id);
  }

  get<Kind = Device>(id: DeviceId): Kind | undefined {
    return this.attached.get(id)?.device as Kind | undefined;
  }

  get choices(): AddOnChoices {
    return this.chosen;
  }

  /** With undefined, the add-on is left to the program again. */
  choose(id: AddOnId, isAttached: boolean | undefined): void {
    this.chosen = { ...this.chosen, [id]: isAttached };
    this.setAttached(id, isAttached ?? this.attached.has(id));
  }

  /** A device, attached first if it is an add-on that the user has not refused. */
  reach<Kind = Device>(id: DeviceId): Kind | undefined {
    const addOn = ADD_ON_IDS.find((each) => each === id);
    if (addOn) this.setAttached(addOn, this.chosen[addOn] ?? true);
    return this.get(id);
  }

  /** Fills in the devices' parts of a state. */
  capture(state: BoardState): void {
    state.devices = {};
    // In the table's order and not that of attaching, so that equal states make equal files.
    for (const id of [...this.hardware.model.devices, ...ADD_ON_IDS]) {
      const device = this.get(id);
      if (!device) continue;
      const { slot } = deviceType(id);
      if (slot) slot.write(state, device.capture());
      else state.devices[id] = device.capture();
    }
  }

  /** The path of the first field that is unfit to be restored. */
  firstMismatch({ devices = {} }: BoardState): string | undefined {
    for (const id of [...this.hardware.model.devices, ...ADD_ON_IDS]) {
      if (devices[id] === undefined || devices[id] === true) continue;
      const sample = this.attached.get(id)?.sample ?? this.create(id, []).capture();
      const mismatch = firstMismatch(sample, devices[id], `devices.${id}`);
      if (mismatch) return mismatch;
    }
    return undefined;
  }

  /** A state that says nothing of devices leaves the add-ons attached. A device that it has no state for is reset. */
  restore(state: BoardState, choices: AddOnChoices): void {
    const { devices } = state;
    this.chosen = choices;
    for (const id of ADD_ON_IDS)
      this.setAttached(id, choices[id] ?? (devices ? devices[id] : this.get(id)) !== undefined);
    for (const [id, { device, sample }] of this.attached) {
      const own = deviceType(id).slot?.read(state) ?? (devices && (devices[id] ?? true));
      if (own === undefined) device.reset();
      else device.restore(own === true ? sample : own);
    }
    this.announcements.length = 0;
  }

  input(id: DeviceId, input: unknown): void {
    const device = this.get(id);
    if (device) device.input?.(input as never);
    else if (!ADD_ON_IDS.some((each) => each === id)) {
      throw new JszxError(`The ${this.hardware.model.name} has no ${id}.`, { code: "no-device" });
    }
  }

  private create(id: DeviceId, timers: Timer[]): Device {
    return deviceType(id).create({
      ...this.hardware,
      timer: (fire) => timers[timers.push(this.scheduler.timer(fire)) - 1]!,
      reach: (other) => this.reach(other),
      announce: (note) => this.announce(id, note),
    });
  }

  private announce(device: DeviceId, note?: string): void {
    const isKnown = this.announcements.some((each) => each.device === device && each.note === note);
    if (!isKnown) this.announcements.push({ device, note });
  }

  private attach(id: DeviceId): void {
    const timers: Timer[] = [];
    const device = this.create(id, timers);
    const removePorts = this.ports.add(device.ports);
    const detach = (): void => {
      device.reset();
      removePorts();
      for (const timer of timers) timer.due = undefined;
      this.attached.delete(id);
    };
    this.attached.set(id, { device, sample: device.capture(), detach });
  }

  private setAttached(id: AddOnId, isAttached: boolean): void {
    if (Boolean(isAttached) !== this.attached.has(id)) {
      if (isAttached) this.attach(id);
      else this.attached.get(id)!.detach();
      this.announce(id);
    }
    const isWatched = this.autoAttach && !isAttached && this.chosen[id] === undefined;
    if (isWatched === this.watches.has(id)) return;
    this.watches.get(id)?.();
    if (isWatched) this.watches.set(id, this.ports.add(this.watchers(id)));
    else this.watches.delete(id);
  }

  /** Handlers that attach an add-on when a program asks for it, and hand it that first access. */
  private watchers(id: AddOnId): PortHandler[] {
    const handlersAt = (port: number): PortHandler[] => this.reach(id)!.ports.filter((each) => matches(each, port));
    const read = (port: number, tstate: number): number | undefined =>
      handlersAt(port)
        .find((handler) => handler.read)
        ?.read?.(port, tstate);
    const write = (port: number, byte: number, tstate: number): void => {
      for (const handler of handlersAt(port)) handler.write?.(port, byte, tstate);
    };
    const wanted = deviceType(id).wantedAt?.(this.hardware.model) ?? [];
    return wanted.map(({ mask, value, on }) => (on === "read" ? { mask, value, read } : { mask, value, write }));
  }
}
