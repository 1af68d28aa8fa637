import type { ModelChoice } from "../check/index.ts";
import { JszxError } from "../errors.ts";
import {
  checkState,
  chooseFile,
  hasUsr0Mode,
  Machine,
  type MachineState,
  migrateState,
  readStateFile,
  usr0Model,
} from "../machine/index.ts";
import type { Snapshot } from "../snapshot/index.ts";
import type { Tape } from "../tape/index.ts";
import { MODELS } from "../ula/index.ts";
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
  const machine = await Machine.create(board.model, { ...options, roms: options.roms ?? snapshot.roms });
  machine.restore({ ...machine.capture(), board });
  if (snapshot.deck) {
    machine.deck.insert(snapshot.deck.tape);
    machine.deck.seek(snapshot.deck.block);
  }
  return machine;
}

type TapeContents = Extract<Contents, { kind: "tape" | "listing" }>;

async function settingFor(contents: TapeContents, options: OpenOptions): Promise<Pick<ModelChoice, "model" | "usr0">> {
  const { tape, name = options.fileName, notes } = contents;
  const { prefer, usr0 } = options;
  // A ROM belongs to one kind of machine, so there is nothing to choose.
  const given = options.machine ?? (usr0 ? undefined : (contents.model ?? (options.roms && (prefer ?? "48"))));
  if (given && (usr0 !== undefined || !hasUsr0Mode(given))) return { model: given, usr0 };
  const { chooseModel, needsUsr0, USUAL_CHOICE } = await import("./checks.ts");
  if (usr0) return { model: usr0Model(prefer), usr0 };
  const file = chooseFile(tape, options.load === false ? undefined : options.load);
  const sides = "sides" in contents ? contents.sides : undefined;
  const choice = given
    ? { model: given, usr0: needsUsr0(tape, file ?? 0), reason: "" }
    : await chooseModel(tape, { file, name, prefer, sides });
  if (choice.reason && choice.model !== (prefer ?? USUAL_CHOICE.model))
    notes.push(`Chose the ${MODELS[choice.model].name}: ${choice.reason}`);
  if (choice.usr0 && usr0 === undefined)
    notes.push("It was started in USR 0 mode: 48 BASIC, with the 128K's paging left open.");
  return { model: choice.model, usr0: usr0 ?? choice.usr0 };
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

/** A machine that holds a file's contents and has not yet run, and whether to start it in USR 0 mode. Adds to `contents.notes`. */
export async function buildMachine(contents: Contents, options: OpenOptions): Promise<[Machine, usr0?: boolean]> {
  const { notes } = contents;
  const { usr0 } = options;
  if (usr0 && options.machine && !hasUsr0Mode(options.machine)) {
    throw new JszxError(
      `The ${MODELS[options.machine].name} has no USR 0 mode. Choose a 128K, or leave the machine out.`,
    );
  }
  if (contents.kind === "state") return [await fromState(contents.state, options)];
  if (contents.kind === "snapshot") return [await fromSnapshot(contents.snapshot, options, notes)];
  if (contents.kind === "empty") {
    const machine = await Machine.create(
      options.machine ?? (usr0 ? usr0Model(options.prefer) : options.prefer),
      options,
    );
    if (usr0) machine.reset({ usr0 });
    return [machine, usr0];
  }
  const { tape, name = "the first tape" } = contents;
  if (contents.kind === "disk") return [await (await import("./disks.ts")).machineForDisk(contents, options)];
  notes.push(...(await damageNotes(tape)));
  const setting = await settingFor(contents, options);
  const machine = await Machine.create(setting.model, options);
  if ("sides" in contents && contents.sides) machine.deck.insertSides([{ name, tape }, ...contents.sides]);
  else machine.deck.insert(tape);
  if (setting.usr0 && options.load === false) machine.reset({ usr0: true });
  return [machine, setting.usr0];
}
