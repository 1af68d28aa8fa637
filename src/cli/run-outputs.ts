import { extname } from "node:path";
import { describeVariable, JszxError, type Machine, readVariables, WavRecorder, writeTape } from "../index.ts";
import { writeOutput } from "./files.ts";
import { TAPE_FORMATS } from "./tape/format.ts";
import { note, print, printJson, safe } from "./terminal.ts";

export interface RunOutputs {
  scr?: string;
  png?: string;
  dump?: string;
  snapshot?: string;
  saveTape?: string;
  wav?: string;
  vars?: boolean;
  json?: boolean;
}

const SNAPSHOT_FORMATS = ["sna", "z80", "szx"] as const;
const SAMPLE_RATE = 44_100;
const ADDRESS_SPACE = 65_536;

function formatOf<Format extends string>(path: string, formats: readonly Format[]): Format {
  const format = formats.find((candidate) => `.${candidate}` === extname(path).toLowerCase());
  if (format) return format;
  const endings = formats.map((candidate) => `.${candidate}`);
  throw new JszxError(
    `Cannot tell the format of ${path}. End it in ${endings.slice(0, -1).join(", ")} or ${endings.at(-1)}.`,
  );
}

function variablesOf(machine: Machine): { name: string; value: string }[] {
  const area = machine.program()?.variables;
  const { variables, damaged } = area ? readVariables(area) : { variables: [], damaged: true };
  if (damaged)
    note("BASIC's variables are damaged or have been overwritten. They are shown as far as they can be read.");
  return variables.map((variable) => describeVariable(variable));
}

/** What `jszx run` prints and writes at its end. */
export class RunReport {
  private machine: Machine | undefined;
  private readonly sound: WavRecorder = new WavRecorder(SAMPLE_RATE);

  /** Throws at once for a file whose format cannot be told, so that no run is wasted. */
  constructor(private readonly wanted: RunOutputs) {
    if (wanted.snapshot !== undefined) formatOf(wanted.snapshot, SNAPSHOT_FORMATS);
    if (wanted.saveTape !== undefined) formatOf(wanted.saveTape, TAPE_FORMATS);
  }

  get paths(): (string | undefined)[] {
    const { scr, png, dump, snapshot, saveTape, wav } = this.wanted;
    return [scr, png, dump, snapshot, saveTape, wav];
  }

  /** To be called before the machine's first frame. */
  attach(machine: Machine): void {
    this.machine = machine;
    if (this.wanted.wav) machine.onSound(SAMPLE_RATE, (samples) => this.sound.add(samples));
  }

  async deliver(notes: readonly string[]): Promise<void> {
    const { machine } = this;
    if (!machine) return;
    this.print(machine, notes);
    const { scr, png, dump, snapshot, saveTape, wav } = this.wanted;
    if (scr) writeOutput(scr, machine.screen.bytes());
    if (png) writeOutput(png, (await import("./png.ts")).encodePng(machine.screen.picture()));
    if (dump) writeOutput(dump, machine.board.read(0, ADDRESS_SPACE));
    if (wav) writeOutput(wav, this.sound.bytes());
    if (saveTape) this.saveTape(machine, saveTape);
    if (snapshot) writeOutput(snapshot, machine.snapshot(formatOf(snapshot, SNAPSHOT_FORMATS)));
  }

  private print(machine: Machine, notes: readonly string[]): void {
    const screen = machine.screen.lines();
    const variables = this.wanted.vars ? variablesOf(machine) : undefined;
    if (!this.wanted.json) {
      print([...screen, ...(variables ?? []).map(({ name, value }) => `${name} = ${value}`)].map(safe).join("\n"));
      return;
    }
    const { frame, tstate, cpu } = machine.board.capture();
    const { interruptBlocked, afterLoadAir, ...registers } = cpu;
    printJson({ machine: machine.model.id, frames: frame, tstate, registers, screen, variables, notes });
  }

  private saveTape(machine: Machine, path: string): void {
    const tape = machine.deck.ownTape;
    if (tape.blocks.length === 0) {
      note(`The machine saved nothing, so ${path} was not written. After SAVE it waits for a key: add --press ENTER.`);
      process.exitCode = 1;
      return;
    }
    const { bytes, losses } = writeTape(tape, formatOf(path, TAPE_FORMATS));
    for (const loss of losses) note(loss);
    writeOutput(path, bytes);
  }
}
