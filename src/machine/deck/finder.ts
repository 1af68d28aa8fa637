import {
  type Block,
  type FileType,
  headerBlock,
  printableName,
  standardBlock,
  type Tape,
  type TapeFile,
} from "../../tape/index.ts";
import type { Question } from "./inputs.ts";
import type { Motor } from "./motor.ts";
import type { Recorder } from "./recorder.ts";
import type { BlockRequest, FileRequest } from "./rom-routines.ts";
import {
  type FileRef,
  fileOf,
  findFile,
  findOwnRecord,
  findSameFile,
  findStandIns,
  hasNamesake,
  type Shelf,
} from "./search.ts";

export interface FinderState {
  lastFile: FileRef | undefined;
  lastProgram: FileRef | undefined;
  /** The name that BASIC is waiting for, while there are several files that could be given it. */
  doubt: { name: string; files: FileRef[] } | undefined;
  /** The file that the user picked, and the name that it was first asked for by. */
  chosen?: { file: TapeFile; askedAs?: string };
}

function blockOf(tape: Tape, record: number): Block {
  const { block, data } = tape.records[record]!;
  return tape.blocks[block]!.kind === "data" ? tape.blocks[block]! : standardBlock(data);
}

/** Brings what the ROM asks for to the head, from whichever tape has it. */
export class Finder {
  state: FinderState = { lastFile: undefined, lastProgram: undefined, doubt: undefined };
  readonly #motor: Motor;
  readonly #recorder: Recorder;
  readonly #note: (text: string) => void;

  constructor(motor: Motor, recorder: Recorder, note: (text: string) => void) {
    this.#motor = motor;
    this.#recorder = recorder;
    this.#note = note;
  }

  get question(): Question | undefined {
    const { doubt } = this.state;
    if (!doubt) return undefined;
    const shelf = this.#shelf();
    const newestOwn = doubt.files.findIndex((ref) => ref.own);
    return {
      kind: "name",
      text: `No file is named "${printableName(doubt.name)}". Which should be played in its place?`,
      choices: doubt.files.map((ref) => fileOf(shelf, ref).name),
      files: doubt.files,
      ...(newestOwn >= 0 && { suggested: newestOwn }),
    };
  }

  /** The file that BASIC was last given. */
  get lastFile(): TapeFile | undefined {
    const { lastFile } = this.state;
    return lastFile && (lastFile.own ? this.#recorder.tape : this.#motor.inserted?.tape)?.files[lastFile.index];
  }

  /** Brings the file that was chosen, or else one of the wanted name. False if there is neither. */
  findFile(request: FileRequest): boolean {
    const shelf = this.#shelf();
    if (this.#bringChosen(request, shelf)) return true;
    const found = findFile(shelf, request);
    if (!found) return false;
    const isNew = found.own !== this.state.lastFile?.own || found.index !== this.state.lastFile.index;
    this.#bring(found, shelf);
    if (isNew && !request.isVerify && hasNamesake(shelf, found)) this.#noteNamesake(found, shelf);
    return true;
  }

  /** The name rule. */
  findStandIn(request: FileRequest, playAs: string | undefined): void {
    const { name } = request;
    if (name === undefined) return;
    const files = findStandIns(this.#shelf(), { ...request, name }, playAs);
    if (files.length > 0) this.state = { ...this.state, doubt: { name, files } };
    if (files.length === 1) this.answer(0);
  }

  choose(file: TapeFile | undefined): void {
    this.state = { ...this.state, chosen: file && { file }, doubt: undefined };
  }

  fileSaved(type: FileType | undefined): void {
    if (type && this.state.chosen?.file.type === type) this.state = { ...this.state, chosen: undefined };
  }

  findBlock(request: BlockRequest): void {
    const { tape } = this.#recorder;
    if (tape.records.length === 0 || this.#isBeforeData()) return;
    const record = findOwnRecord(this.#shelf(), request);
    if (record !== undefined) this.#motor.setCue([blockOf(tape, record)]);
  }

  /** The inserted tape has given BASIC a header, and is at that file's data. */
  #isBeforeData(): boolean {
    return this.state.lastFile?.own === false && this.lastFile?.dataRecord === this.#shelf().nextRecord;
  }

  /** Plays one of the doubtful files under the wanted name. */
  answer(choice: number): void {
    const { name, files } = this.state.doubt!;
    const file = this.#bringAs(files[choice]!, name);
    this.#note(`No file is named "${printableName(name)}", so "${file.name}" was played under that name.`);
  }

  #bringAs(ref: FileRef, name: string): TapeFile {
    const file = fileOf(this.#shelf(), ref);
    const header = headerBlock({ ...file.header!, name });
    this.#motor.setCue(ref.own ? [header, blockOf(this.#recorder.tape, file.dataRecord!)] : [header]);
    if (!ref.own) {
      this.#motor.inserted!.seekRecord(file.headerRecord!);
      this.#motor.inserted!.skipRecord();
    }
    this.#remember(ref, file.type === "program");
    return file;
  }

  dropDoubt(): void {
    if (this.state.doubt) this.state = { ...this.state, doubt: undefined };
  }

  /** To be called when the user's tape, or the inserted one, is changed for another. */
  forget(own: boolean): void {
    const { lastFile, lastProgram, chosen } = this.state;
    const kept = (ref: FileRef | undefined): FileRef | undefined => (ref?.own === own ? undefined : ref);
    this.state = { lastFile: kept(lastFile), lastProgram: kept(lastProgram), doubt: undefined, chosen };
  }

  #bringChosen(request: FileRequest, shelf: Shelf): boolean {
    const { chosen } = this.state;
    if (chosen?.file.type !== request.type || request.isVerify) return false;
    const { name = "" } = request;
    const ref = (chosen.askedAs ?? name) === name ? findSameFile(shelf, chosen.file) : undefined;
    if (!ref) return false;
    this.state = { ...this.state, chosen: { ...chosen, askedAs: name } };
    this.#bringAs(ref, name || chosen.file.header!.name);
    return true;
  }

  #noteNamesake(ref: FileRef, shelf: Shelf): void {
    const { name, type } = fileOf(shelf, ref);
    const advice = type === "program" && name ? ` To load yours, type LOAD "${name}".` : "";
    this.#note(
      ref.own
        ? `This is the "${name}" that you saved. The tape in the deck has a different file of that name.`
        : `This is the tape's "${name}", not the one that you saved.${advice}`,
    );
  }

  #bring(ref: FileRef, shelf: Shelf): void {
    const file = fileOf(shelf, ref);
    if (ref.own) this.#motor.setCue([file.headerRecord!, file.dataRecord!].map((record) => blockOf(shelf.own, record)));
    else if (file.headerRecord! < shelf.nextRecord) {
      this.#motor.stop();
      this.#motor.inserted!.seekRecord(file.headerRecord!);
    }
    this.#remember(ref, file.type === "program");
  }

  #remember(ref: FileRef, isProgram: boolean): void {
    this.state = { ...this.state, lastFile: ref, doubt: undefined, ...(isProgram && { lastProgram: ref }) };
  }

  #shelf(): Shelf {
    const { inserted } = this.#motor;
    const { tape: own, fresh } = this.#recorder;
    const records = inserted?.tape.records ?? [];
    const next = inserted?.peekRecord() ?? records.findIndex((record) => record.block > (inserted?.block ?? 0));
    const nextRecord = next === "end" || next < 0 ? records.length : next;
    const { lastFile, lastProgram } = this.state;
    return { inserted: inserted?.tape, nextRecord, own, firstFresh: own.blocks.length - fresh, lastFile, lastProgram };
  }
}
