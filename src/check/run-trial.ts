import { Machine, type MachineState, type Side } from "../machine/index.ts";
import type { ModelId } from "../ula/index.ts";
import type { ModelChoice } from "./choice.ts";
import type { Subject, Trial, TrialOptions } from "./trial.ts";
import { watchMachine } from "./watch.ts";

/** One scratch machine of each model serves every trial, so that code which it has translated is kept. */
const scratch: Map<ModelId, Promise<[machine: Machine, switchedOn: MachineState]>> = new Map();

function scratchMachine(model: ModelId): Promise<[Machine, MachineState]> {
  const entry: Promise<[Machine, MachineState]> =
    scratch.get(model) ?? Machine.create(model).then((machine) => [machine, machine.capture()]);
  scratch.set(model, entry);
  // On a page the ROMs come over the network, and the next try may work.
  entry.catch(() => scratch.delete(model));
  return entry;
}

/** Loads one of a tape's files on a machine that nobody sees, and lets it run. */
export async function runTrial(
  { tape, file, sides = [] }: Subject,
  { model, usr0 }: Omit<ModelChoice, "reason">,
  options: TrialOptions = {},
): Promise<Trial> {
  const [machine, switchedOn] = await scratchMachine(model);
  const all: Side[] = [{ name: "its first tape", tape }, ...sides];
  try {
    machine.deck.insertSides(all);
    machine.load(file, { usr0 });
    return watchMachine(
      machine,
      options,
      all.map((side) => side.tape),
    );
  } finally {
    // This also lets go of the tape.
    machine.restore(switchedOn);
  }
}
