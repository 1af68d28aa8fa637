import { type Block, headerBlock, printableName, standardBlock, type Tape, type TapeFile } from "../../tape/index.ts";
import type { Question } from "./inputs.ts";
import type { Motor } from "./motor.ts";
import type { Recorder } from "./recorder.ts";
import type { BlockRequest, FileRequest } from "./rom-routines.ts";
import { type FileRef, fileOf, findFile, findOwnRecord, findStandIns, type Shelf } from "./search.ts";

export interface FinderState {
  lastFile: FileRef | undefined;
  lastProgram: FileRef | undefined;
  /** The name that BASIC is waiting for, while there are several files that could be given it. */
  doubt: { name: string; files: FileRef[] } | undefined;
}

export interface NameSettings {
  exactNames: boolean;
  playAs: string | undefined;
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
      ...(newestOwn >= 0 && { suggested: newestOwn }),
    };
  }

  /** The file that BASIC was last given. */
  get lastFile(): TapeFile | undefined {
    const { lastFile } = this.state;
    return lastFile && (lastFile.own ? this.#recorder.tape : this.#motor.inserted?.tape)?.files[lastFile.index];
  }

  findFile(request: FileRequest, { exactNames, playAs }: NameSettings): void {
    const shelf = this.#shelf();
    const found = findFile(shelf, request);
    const { name } = request;
    if (found) this.#bring(found, shelf);
    else if (name !== undefined && !exactNames) {
      const files = findStandIns(shelf, { ...request, name }, playAs);
      if (files.length > 0) this.state = { ...this.state, doubt: { name, files } };
      if (files.length === 1) this.answer(0);
    }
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
    const ref = files[choice]!;
    const file = fileOf(this.#shelf(), ref);
    const header = headerBlock({ ...file.header!, name });
    this.#motor.setCue(ref.own ? [header, blockOf(this.#recorder.tape, file.dataRecord!)] : [header]);
    if (!ref.own) {
      this.#motor.inserted!.seekRecord(file.headerRecord!);
      this.#motor.inserted!.skipRecord();
    }
    this.#remember(ref, file.type === "program");
    this.#note(`No file is named "${printableName(name)}", so "${file.name}" was played under that name.`);
  }

  dropDoubt(): void {
    if (this.state.doubt) this.state = { ...this.state, doubt: undefined };
  }

  /** To be called when either tape is changed for another. */
  forget(): void {
    this.state = { lastFile: undefined, lastProgram: undefined, doubt: undefined };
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
    this.state = { lastFile: ref, lastProgram: isProgram ? ref : this.state.lastProgram, doubt: undefined };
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
