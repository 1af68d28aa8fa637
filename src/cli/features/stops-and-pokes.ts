import { applyPokes, parsePokes, readPok, runUntil } from "../../index.ts";
import { readInput } from "../files.ts";
import type { Feature } from "../run/run.ts";

export const steps: Feature["steps"] = {
  untilPc(text: string, spectrum) {
    const place = spectrum.names.parse(text);
    return () => runUntil(spectrum, { kind: "address", ...place });
  },
  untilLine: (line: number, spectrum) => () => runUntil(spectrum, { kind: "line", line }),
  poke(text: string, { machine, names }) {
    const pokes = parsePokes(text, names);
    return (): void => applyPokes(machine, pokes);
  },
  pok(path: string, { machine }, run) {
    const trainers = readPok(readInput(path));
    return (): void => {
      for (const { name, pokes } of trainers) {
        const open = pokes.find(({ value }) => value === undefined);
        if (open) run.notes.push(`"${name}" was left out, since it needs a value. Use --poke ${open.address}=VALUE.`);
        else applyPokes(machine, pokes);
      }
    };
  },
};
