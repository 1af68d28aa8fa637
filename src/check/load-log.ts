import { type FileRequest, fileRequest, isReadingHeader, type Machine } from "../machine/index.ts";
import type { TapeFile } from "../tape/index.ts";

const CARRY: number = 1;
/** A loader reads the port about a thousand times a frame. */
const LOADER_READS: number = 128;

/** Notes which files a program takes from the tape, and what it is waiting for. */
export class LoadLog {
  readonly files: Set<TapeFile> = new Set();
  /** Those among them that BASIC asked for, and that were not played in another's place. */
  readonly asked: Set<TapeFile> = new Set();
  /** The first request for which a file of another name had to be played. */
  standInFor: FileRequest | undefined;
  /** What BASIC is looking for, or has just found the header of. */
  wanted: FileRequest | undefined;
  /** The tape has played to a loader other than the ROM's. */
  hasOwnLoader: boolean = false;
  /** How often BASIC has loaded a file that it had loaded before. */
  repeats: number = 0;
  readonly removers: (() => void)[];
  readonly #machine: Machine;

  /** `onRequest` is called when BASIC looks for a file. */
  constructor(machine: Machine, onRequest: () => void) {
    this.#machine = machine;
    const { board } = machine;
    const routines = machine.rom.tape;
    this.removers = [
      // One instruction before the deck's own trap, which may load the block at once.
      machine.trap(board.romLocation(routines.rom, routines.loadWaiting - 1), () => {
        if (!isReadingHeader(board, routines)) return;
        this.wanted = fileRequest(board);
        onRequest();
      }),
      machine.trap(board.romLocation(routines.rom, routines.loadReturn), () => {
        if (!isReadingHeader(board, routines)) this.#dataEnded();
      }),
    ];
  }

  frameEnded(): void {
    const { board, deck } = this.#machine;
    if (!deck.playing || board.ulaReads < LOADER_READS || board.pagedRom(board.cpu.pc) !== undefined) return;
    this.hasOwnLoader = true;
    const { file } = deck;
    // The tape runs on a little after a loader has finished, but never as far as the next file's data.
    if (file && deck.tape!.records[file.dataRecord ?? -1]?.block === deck.block && !this.files.has(file)) {
      if (deck.progress > 0.5) this.files.add(file);
    }
  }

  #dataEnded(): void {
    const { board, deck } = this.#machine;
    const [{ file }, { wanted }] = [deck, this];
    this.wanted = undefined;
    if (!file || !(wanted || board.cpu.f & CARRY)) return;
    if (wanted && this.files.has(file)) this.repeats++;
    this.files.add(file);
    if (!wanted) return;
    const name: string = file.header?.name ?? "";
    if ((wanted.name ?? name).toLowerCase() === name.toLowerCase()) this.asked.add(file);
    else this.standInFor ??= wanted;
  }
}
