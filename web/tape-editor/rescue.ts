import { diagnose, JszxError, salvageTape, type Tape } from "../../src/index.ts";
import { applyRepairs } from "../../src/internal.ts";
import { shelveTape } from "../app/shelf.ts";
import type { Host } from "../host.ts";
import { readFile } from "../player/read-file.ts";
import { labelOf, labelTape } from "../player/tapes.ts";
import { stem } from "../ui/format.ts";

/** Opens what was made of a tape. The tape as it was stays on the shelf. */
async function open(host: Host, tape: Tape, signal: AbortSignal): Promise<void> {
  await host.launcher.open(
    { kind: "tape", tape, name: labelOf(tape).name, notes: [], isOneOfSeveral: false },
    { signal },
  );
  shelveTape(host.database, tape);
}

/** Applies the repairs that a recording offers. */
export async function useRepairs(host: Host, tape: Tape): Promise<void> {
  const { name, source } = labelOf(tape);
  const repaired = applyRepairs(tape);
  // A tape that an earlier release stored has its offers, but not the words that label them.
  if (!tape.findings.some(({ ifAccepted }) => ifAccepted)) {
    throw new JszxError(`Only what was decoded from ${name} is stored here. Open the recording again to repair it.`);
  }
  await open(host, labelTape(repaired, { name, source: source && { ...source, repair: true } }), host.session.begin());
}

/** Reads a recording again, together with further playings of the same side. */
export async function addTakes(host: Host, tape: Tape, files: readonly File[]): Promise<void> {
  const source = labelOf(tape).source!;
  const signal = host.session.begin();
  const opened = await readFile(
    host.session.player.notices,
    { ...source, takes: [...(source.takes ?? []), ...files] },
    signal,
  );
  if (opened?.kind === "tape") await open(host, opened.tape, signal);
}

/** The tape with what survives of its damaged or headerless BASIC made into programs that load. */
export async function salvaged(original: Tape): Promise<Tape> {
  const { tape, salvaged: programs } = await salvageTape(original);
  if (programs.length === 0) throw new JszxError("No line of BASIC can be salvaged from this tape.");
  return { ...tape, findings: diagnose(tape) };
}

export async function salvage(host: Host, tape: Tape): Promise<void> {
  const signal = host.session.begin();
  await open(host, labelTape(await salvaged(tape), { name: `${stem(labelOf(tape).name)} (salvaged)` }), signal);
}
