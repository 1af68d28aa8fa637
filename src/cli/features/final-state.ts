import { describeVariable, type Machine, readVariables, type Spectrum } from "../../index.ts";
import { formatOf } from "../files.ts";
import type { Run } from "../run/run.ts";

const SNAPSHOT_FORMATS = ["sna", "z80", "szx"] as const;
const ADDRESS_SPACE = 65_536;
const PLAIN_STACK = 0x7f00;

function addVariables({ machine }: Spectrum, run: Run): void {
  const area = machine.program()?.variables;
  const { variables, damaged } = area ? readVariables(area) : { variables: [], damaged: true };
  if (damaged) {
    run.notes.push(
      "BASIC's variables are damaged or have been overwritten. They are shown as far as they can be read.",
    );
  }
  const described = variables.map((variable) => describeVariable(variable));
  run.json.variables = described;
  for (const { name, value } of described) run.lines.push(`${name} = ${value}`);
}

/** Throws if the format could not hold this machine even in its plainest state: in 48 BASIC, with a stack in RAM. */
function checkModelFits(machine: Machine, format: (typeof SNAPSHOT_FORMATS)[number]): void {
  if (format === "szx") return;
  const plain = machine.clone();
  plain.reset({ usr0: true });
  plain.setRegisters({ sp: PLAIN_STACK });
  plain.snapshot(format);
}

function addSnapshot(run: Run, path: string): void {
  const format = formatOf(path, SNAPSHOT_FORMATS, "szx");
  run.beforeFirstFrame.push(({ machine }) => checkModelFits(machine, format));
  run.output(path, ({ machine }) => machine.snapshot(format));
}

export function setUp(run: Run): void {
  const { scr, png, dump, snapshot, vars } = run.flags;
  run.output(scr, ({ screen }) => screen.bytes());
  run.output(png, async ({ screen }) => (await import("../png.ts")).encodePng(screen.picture()));
  run.output(dump, ({ machine }) => machine.board.read(0, ADDRESS_SPACE));
  if (snapshot !== undefined) addSnapshot(run, snapshot);
  if (vars) run.atEnd.push((spectrum) => addVariables(spectrum, run));
}
