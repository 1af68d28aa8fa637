import { MODELS } from "../../index.ts";
import { reportCard, reportEnd, reportStart } from "../../internal.ts";
import { type Output, openOutput } from "../files.ts";
import { libraryStyles } from "../package-files.ts";
import { safe } from "../terminal.ts";
import type { Row } from "./check-job.ts";
import type { Reporter, Tally } from "./check-output.ts";

function card({ path, program, machine, verdict, reason, machineReason, notes, screenshot }: Row): string {
  const model: string | undefined = machine ? MODELS[machine].name : undefined;
  return reportCard(
    {
      name: safe(program || path.replace(/.*[\\/]/, "")),
      byline: safe(path),
      verdict,
      reason,
      machine: model,
      screenshot: screenshot && `data:image/png;base64,${Buffer.from(screenshot).toString("base64")}`,
    },
    [...notes, ...(model && machineReason ? [`${model}, because ${machineReason}.`] : [])],
  );
}

/** One file that needs nothing else, with a screenshot of each program. */
export function htmlReporter(path: string): Reporter {
  const output: Output = openOutput(path);
  output.write(reportStart(libraryStyles("site")));
  return {
    add: (row: Row): void => output.write(card(row)),
    finish(tally: Tally): void {
      output.write(reportEnd(tally));
      output.commit();
    },
  };
}
