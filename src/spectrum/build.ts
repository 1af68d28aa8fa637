import { JszxError } from "../errors.ts";
import { checkState, chooseFile, Machine, type MachineState, migrateState, readStateFile } from "../machine/index.ts";
import type { Snapshot } from "../snapshot/index.ts";
import type { Tape } from "../tape/index.ts";
import { MODELS, type ModelId } from "../ula/index.ts";
import type { Contents } from "./contents.ts";
import type { OpenOptions } from "./options.ts";

const MOST_FINDINGS = 5;

async function fromState(stored: MachineState, options: OpenOptions): Promise<Machine> {
  const state = migrateState(stored);
  const { model } = state.board;
  if (options.machine && options.machine !== model) {
    throw new JszxError(`This is a saved ${MODELS[model].name}, and cannot be resumed on another machine.`);
  }
  const machine = await Machine.create(model, { ...options, roms: state.roms ?? options.roms });
  checkState(state, machine.capture());
  try {
    machine.restore(state);
  } catch (cause) {
    throw new JszxError("The saved machine is damaged: it cannot be restored.", { cause });
  }
  return machine;
}

async function fromSnapshot(snapshot: Snapshot, options: OpenOptions, notes: string[]): Promise<Machine> {
  const { issue2 = snapshot.state.issue2, lateTiming = snapshot.state.lateTiming } = options;
  const board = { ...snapshot.state, issue2, lateTiming };
  if (snapshot.attachment) {
    try {
      return await fromState({ ...readStateFile(snapshot.attachment), board }, options);
    } catch (error) {
      if (!(error instanceof JszxError)) throw error;
      notes.push("The tape that was saved with this snapshot cannot be used, so the deck is empty.");
    }
  }
  const machine = await Machine.create(board.model, options);
  machine.restore({ ...machine.capture(), board });
  return machine;
}

async function modelFor(tape: Tape, options: OpenOptions, notes: string[]): Promise<ModelId> {
  // A ROM belongs to one kind of machine, so there is nothing to choose.
  if (options.roms) return "48";
  const { chooseModel } = await import("./checks.ts");
  const { model, reason } = await chooseModel(tape, {
    file: chooseFile(tape, options.load === false ? undefined : options.load),
    name: options.fileName,
  });
  if (model !== "48") notes.push(`Chose the ${MODELS[model].name}: ${reason}`);
  return model;
}

async function damageNotes(tape: Tape): Promise<string[]> {
  const isGrave = ({ severity }: { severity: string }): boolean => severity === "error" || severity === "repair";
  if (!tape.findings.some(isGrave)) return [];
  const { diagnose } = await import("./checks.ts");
  const messages = diagnose(tape)
    .filter(isGrave)
    .map((finding) => finding.message);
  const more = messages.length - MOST_FINDINGS;
  return more > 0 ? [...messages.slice(0, MOST_FINDINGS), `The tape has ${more} more faults.`] : messages;
}

/** A machine that holds a file's contents, and has not yet run. Adds to `contents.notes`. */
export async function buildMachine(contents: Contents, options: OpenOptions): Promise<Machine> {
  const { notes } = contents;
  if (contents.kind === "state") return fromState(contents.state, options);
  if (contents.kind === "snapshot") return fromSnapshot(contents.snapshot, options, notes);
  if (contents.kind === "empty") return Machine.create(options.machine, options);
  const { tape } = contents;
  notes.push(...(await damageNotes(tape)));
  const machine = await Machine.create(
    options.machine ??
      contents.model ??
      (await modelFor(tape, { ...options, fileName: contents.name ?? options.fileName }, notes)),
    options,
  );
  machine.deck.insert(tape);
  return machine;
}
