/** NEC's µPD765A as the +3 wires it: no DMA, no interrupt and no terminal count, so only an error ends a transfer. */
import {
  type Disk,
  MOST,
  readingsOf,
  type Sector,
  ST1,
  ST2,
  sizeOf,
  type Track,
  trackAt,
  withTrack,
} from "../../disk/index.ts";

export interface ControllerState {
  disk: Disk | undefined;
  /** Where the head is. */
  cylinder: number;
  /** The index on the track of the next sector to pass the head. */
  rotation: number;
  phase: "command" | "read" | "write" | "result";
  /** The command's bytes so far. Its C, H and R move on with each sector. */
  command: number[];
  /** What is being handed over or taken in, in any phase but the first, and how much of it has been. */
  buffer: Uint8Array;
  at: number;
  /** The index of the sector in the buffer, and how many sectors the command has done. */
  sector: number;
  done: number;
  /** The status registers 1 and 2 so far. */
  st1: number;
  st2: number;
  /** For each drive, the status register 0 of a seek that has not been asked about, or 0. */
  seeks: number[];
  /** Picks one of the readings of a sector that has several. */
  weakReads: number;
}

const COMMAND = {
  readTrack: 0x02,
  specify: 0x03,
  senseDrive: 0x04,
  write: 0x05,
  read: 0x06,
  recalibrate: 0x07,
  senseInterrupt: 0x08,
  writeDeleted: 0x09,
  readId: 0x0a,
  readDeleted: 0x0c,
  format: 0x0d,
  seek: 0x0f,
} as const;
const SCANS: readonly number[] = [0x11, 0x19, 0x1d];
/** By the command's code. Those of one byte are left out. */
const LENGTHS: Readonly<Record<number, number>> = {
  ...{ 2: 9, 3: 3, 4: 2, 5: 9, 6: 9, 7: 2, 9: 9, 10: 2, 12: 9, 13: 6, 15: 3 },
  ...{ 17: 9, 25: 9, 29: 9 },
};
/** Bits of the command's first byte, and places in a command that transfers data, and in Format. */
const BOTH_SIDES = 0x80;
const DOUBLE_DENSITY = 0x40;
const SKIP = 0x20;
const AT = { unit: 1, c: 2, h: 3, r: 4, n: 5, last: 6, length: 8 } as const;
const FORMAT = { n: 2, count: 3, gap: 4, filler: 5 } as const;
const HEAD = 0x04;

const STATUS = { ready: 0x80, toCpu: 0x40, executing: 0x20, busy: 0x10 } as const;
const ST0 = { notReady: 0x08, seekEnd: 0x20, abnormal: 0x40, invalid: 0x80 } as const;
const ST3 = { twoSides: 0x08, trackZero: 0x10, ready: 0x20, writeProtected: 0x40 } as const;

/** What lies between sectors, and so is read beyond the end of one. */
const GAP_BYTE = 0x4e;
/** The raw bytes of one turn of the disk, and those that each sector takes besides its data. */
const TRACK_BYTES = 6250;
const SECTOR_OVERHEAD = 62;
const NO_BYTES = new Uint8Array();

function idle(): Omit<ControllerState, "disk" | "cylinder"> {
  const counts = { rotation: 0, at: 0, sector: 0, done: 0, st1: 0, st2: 0, weakReads: 0 };
  return { ...counts, phase: "command", command: [], buffer: NO_BYTES, seeks: [0, 0] };
}

/** Sectors and seeks take no time, so a disk loads as fast as its loader can take the bytes. */
export class Controller {
  state: ControllerState = { ...idle(), disk: undefined, cylinder: 0 };

  /** `announce` is told when the disk is used; and why, if a program asks for something that is not emulated. */
  constructor(
    private readonly isMotorOn: () => boolean,
    private readonly announce: (note?: string) => void,
  ) {}

  reset(): void {
    Object.assign(this.state, idle());
  }

  capture(): ControllerState {
    const { command, buffer, seeks } = this.state;
    return { ...this.state, command: [...command], buffer: buffer.slice(), seeks: [...seeks] };
  }

  restore(state: ControllerState): void {
    this.state = state;
    this.state = this.capture();
  }

  insert(disk: Disk | undefined): void {
    if (this.isExecuting) this.end(ST0.abnormal | ST0.invalid | ST0.notReady);
    this.state.disk = disk;
  }

  /** The main status register. */
  status(): number {
    const { phase, command, seeks } = this.state;
    const seeking = (seeks[0] ? 1 : 0) | (seeks[1] ? 2 : 0);
    const direction = phase === "read" || phase === "result" ? STATUS.toCpu : 0;
    const busy = phase !== "command" || command.length > 0 ? STATUS.busy : 0;
    return STATUS.ready | direction | (this.isExecuting ? STATUS.executing : 0) | busy | seeking;
  }

  read(): number {
    const { state } = this;
    if (state.phase !== "read" && state.phase !== "result") return 0xff;
    const byte = state.buffer[state.at++] ?? 0xff;
    if (state.at < state.buffer.length) return byte;
    if (state.phase === "read") this.sectorRead();
    else Object.assign(state, { phase: "command", command: [], buffer: NO_BYTES });
    return byte;
  }

  write(byte: number): void {
    const { state } = this;
    if (state.phase === "command") {
      if (state.command.push(byte) >= (LENGTHS[this.code] ?? 1)) this.execute();
    } else if (state.phase === "write") {
      state.buffer[state.at++] = byte;
      if (state.at < state.buffer.length) return;
      if (this.code === COMMAND.format) this.formatted();
      else this.sectorWritten();
    }
  }

  /** The program has not come for a byte in time. Some do that on purpose, to read only the start of a sector. */
  overrun(): void {
    if (this.isExecuting) this.fail(ST1.overrun);
  }

  private get code(): number {
    return this.state.command[0]! & 0x1f;
  }

  private get isExecuting(): boolean {
    return this.state.phase === "read" || this.state.phase === "write";
  }

  /** The +3 has one line to select a drive, and nothing on it as drive B. */
  private get unit(): number {
    return this.state.command[AT.unit]! & 1;
  }

  private get isReady(): boolean {
    return this.unit === 0 && this.state.disk !== undefined && this.isMotorOn();
  }

  /** A drive with one head reads with that, whichever is asked for. */
  private get side(): number {
    return this.state.command[AT.unit]! & HEAD && this.state.disk?.sides === 2 ? 1 : 0;
  }

  private get track(): Track {
    return trackAt(this.state.disk!, this.state.cylinder, this.side);
  }

  private execute(): void {
    const { state, code } = this;
    Object.assign(state, { st1: 0, st2: 0, done: 0 });
    if (code === COMMAND.specify) state.command = [];
    else if (code === COMMAND.senseDrive) this.begin("result", [this.driveStatus()]);
    else if (code === COMMAND.seek || code === COMMAND.recalibrate) this.seek(state.command[AT.c] ?? 0);
    else if (code === COMMAND.senseInterrupt) this.senseInterrupt();
    else if (LENGTHS[code] === undefined) this.begin("result", [ST0.invalid]);
    else if (!this.isReady) this.end(ST0.abnormal | ST0.notReady);
    else this.useDisk();
  }

  private useDisk(): void {
    const { state, code } = this;
    const { sectors } = this.track;
    this.announce();
    if (code === COMMAND.format) {
      this.begin("write", new Uint8Array(4 * (state.command[FORMAT.count]! || 256)));
    } else if (sectors.length === 0 || !(state.command[0]! & DOUBLE_DENSITY)) {
      this.fail(ST1.noAddressMark);
    } else if (code === COMMAND.readId) {
      const { c, h, r, n } = this.take(state.rotation % sectors.length);
      state.command.push(c, h, r, n);
      this.end(0);
    } else if (SCANS.includes(code)) {
      this.announce("The program asked the disk controller to scan a sector, which is not emulated.");
      this.fail(ST1.noData);
    } else {
      if (code === COMMAND.readTrack) state.rotation = 0;
      this.findSector();
    }
  }

  private driveStatus(): number {
    const { command, cylinder, disk } = this.state;
    const selected = command[AT.unit]! & 7;
    if (this.unit !== 0) return selected;
    // An empty drive sees no tab on a disk, and +3DOS tells from that that the drive is there.
    const media = !disk ? ST3.writeProtected : disk.sides === 2 ? ST3.twoSides : 0;
    return selected | media | (cylinder === 0 ? ST3.trackZero : 0) | (this.isReady ? ST3.ready : 0);
  }

  private seek(cylinder: number): void {
    const { state, unit } = this;
    if (unit === 0) state.cylinder = cylinder;
    state.seeks[unit] = ST0.seekEnd | unit | (this.isReady ? 0 : ST0.abnormal | ST0.notReady);
    state.command = [];
  }

  private senseInterrupt(): void {
    const { seeks, cylinder } = this.state;
    const unit = seeks.findIndex(Boolean);
    this.begin("result", unit < 0 ? [ST0.invalid] : [seeks[unit]!, unit === 0 ? cylinder : 0]);
    if (unit >= 0) seeks[unit] = 0;
  }

  private take(index: number): Sector {
    this.state.sector = index;
    this.state.rotation = index + 1;
    return this.track.sectors[index]!;
  }

  /** Waits for the command's sector to come round, and begins on it. Read Track takes whichever comes. */
  private findSector(): void {
    const { state, code } = this;
    const { sectors } = this.track;
    const [c, h, r, n] = state.command.slice(AT.c) as [number, number, number, number];
    const isWanted = (sector: Sector): boolean => sector.c === c && sector.h === h && sector.r === r && sector.n === n;
    const index = sectors
      .map((_, passed) => (state.rotation + passed) % sectors.length)
      .find((each) => code === COMMAND.readTrack || isWanted(sectors[each]!));
    if (index === undefined) {
      const elsewhere = sectors.find((sector) => sector.c !== c);
      this.fail(ST1.noData, !elsewhere ? 0 : elsewhere.c === 0xff ? ST2.badCylinder : ST2.wrongCylinder);
      return;
    }
    const sector = this.take(index);
    const length = n === 0 ? Math.min(state.command[AT.length]! || 128, 128) : sizeOf(n);
    const hasBadId = sector.st1 & ST1.crc && !(sector.st2 & ST2.dataCrc);
    if (code === COMMAND.readTrack) {
      if (!isWanted(sector)) state.st1 |= ST1.noData;
      if (length > sector.data.length && sector.n < n) {
        this.announce(
          "The program reads the gaps between sectors, as some copy protections do. They are not emulated.",
        );
      }
      this.begin("read", this.reading(sector, length));
    } else if (hasBadId) this.fail(ST1.crc);
    else if (code === COMMAND.write || code === COMMAND.writeDeleted) this.begin("write", new Uint8Array(length));
    else if (sector.st2 & ST2.noDataMark) this.fail(ST1.noAddressMark, ST2.noDataMark);
    else if (this.hasOtherMark(sector) && state.command[0]! & SKIP) this.nextSector();
    else this.begin("read", this.reading(sector, length));
  }

  /** It is marked as deleted and Read Data came for it, or the other way round. */
  private hasOtherMark({ st2 }: Sector): boolean {
    return ((st2 & ST2.deleted) !== 0) !== (this.code === COMMAND.readDeleted);
  }

  private reading(sector: Sector, length: number): Uint8Array {
    const readings = readingsOf(sector);
    const start = readings > 1 ? (this.state.weakReads++ % readings) * sizeOf(sector.n) : 0;
    const bytes = new Uint8Array(length).fill(GAP_BYTE);
    bytes.set(sector.data.subarray(start, start + length));
    return bytes;
  }

  private sectorRead(): void {
    const { state } = this;
    const sector = this.track.sectors[state.sector];
    const isBad = !sector || (sector.st2 & ST2.dataCrc) !== 0;
    if (isBad) {
      state.st1 |= ST1.crc;
      state.st2 |= ST2.dataCrc;
    }
    if (this.code === COMMAND.readTrack) this.nextSector();
    else if (sector && this.hasOtherMark(sector)) this.fail(0, ST2.deleted);
    else if (isBad) this.fail(0);
    else this.nextSector();
  }

  private sectorWritten(): void {
    const { state, track } = this;
    const st2 = this.code === COMMAND.writeDeleted ? ST2.deleted : 0;
    const sectors = track.sectors.map((sector, index) => {
      if (index !== state.sector) return sector;
      const data = new Uint8Array(Math.min(sizeOf(sector.n), TRACK_BYTES));
      data.set(state.buffer.subarray(0, data.length));
      return { ...sector, st1: 0, st2, data };
    });
    if (this.store({ ...track, sectors })) this.nextSector();
  }

  private formatted(): void {
    const { command, buffer } = this.state;
    const [filler, size] = [command[FORMAT.filler]!, Math.min(sizeOf(command[FORMAT.n]!), TRACK_BYTES)];
    const data = new Uint8Array(size).fill(filler);
    // Sectors that there is no room for are written over the first ones.
    const count = Math.min(buffer.length / 4, Math.max(1, Math.floor(TRACK_BYTES / (size + SECTOR_OVERHEAD))));
    const sectors = Array.from({ length: count }, (_, index): Sector => {
      const [c = 0, h = 0, r = 0, n = 0] = buffer.subarray(buffer.length - 4 * (count - index));
      return { c, h, r, n, st1: 0, st2: 0, data };
    });
    const track = { sectors, gap: command[FORMAT.gap]!, filler };
    command.splice(AT.c, Infinity, ...buffer.subarray(-4));
    this.state.rotation = 0;
    if (this.store(track)) this.end(0);
  }

  /** A disk is kept within what its file can hold, so that whatever is written can be saved. */
  private store(track: Track): boolean {
    const { state } = this;
    const disk = state.disk && withTrack(state.disk, state.cylinder, this.side, track);
    const size = track.sectors.reduce((sum, { data }) => sum + data.length, 0);
    const fits =
      disk && disk.tracks.length <= MOST.tracks && track.sectors.length <= MOST.sectors && size <= MOST.trackBytes;
    if (fits) state.disk = disk;
    else this.fail(ST1.notWritable);
    this.announce(fits ? undefined : "The program wrote a track that a DSK file cannot hold, so it was refused.");
    return Boolean(fits);
  }

  private nextSector(): void {
    const { state } = this;
    const { command } = state;
    const isTrackRead = this.code === COMMAND.readTrack;
    const isLast = isTrackRead ? (++state.done & 0xff) === command[AT.last] : command[AT.r] === command[AT.last];
    if (!isLast) command[AT.r] = (command[AT.r]! + 1) & 0xff;
    else if (command[0]! & BOTH_SIDES && !(command[AT.unit]! & HEAD) && !isTrackRead) {
      command[AT.unit]! |= HEAD;
      command.splice(AT.h, 2, command[AT.h]! ^ 1, 1);
    } else {
      this.fail(ST1.endOfCylinder);
      return;
    }
    this.findSector();
  }

  private begin(phase: ControllerState["phase"], bytes: ArrayLike<number>): void {
    Object.assign(this.state, { phase, buffer: Uint8Array.from(bytes), at: 0 });
  }

  private fail(st1: number, st2: number = 0): void {
    this.state.st1 |= st1;
    this.state.st2 |= st2;
    this.end(ST0.abnormal);
  }

  private end(st0: number): void {
    const { command, st1, st2 } = this.state;
    const [, unit = 0, c = 0, h = 0, r = 0, n = 0] = command;
    this.begin("result", [st0 | (unit & 7), st1, st2, c, h, r, n]);
  }
}
