import { extname } from "node:path";
import { JszxError, Profiler, type Spectrum } from "../../index.ts";
import type { Run } from "../run/run.ts";
import { formatJson } from "../terminal.ts";

const SCREEN_END = 23_296;

const isJson = (path: string): boolean => extname(path).toLowerCase() === ".json";

/** What --bin loaded, or else the tape's CODE blocks that are not screens. */
function codeOf({ code, deck }: Spectrum): Spectrum["code"] {
  if (code.length > 0) return code;
  const blocks = deck.tape?.files.filter(
    ({ type, address, length }) => type === "code" && address! + length > SCREEN_END,
  );
  return blocks?.map(({ address, data }) => ({ address: address!, bytes: data })) ?? [];
}

export function setUp(run: Run): void {
  const { profile, coverage, bin } = run.flags;
  let profiler: Profiler | undefined;
  run.beforeFirstFrame.push((spectrum) => {
    if (coverage === undefined || bin || codeOf(spectrum).length > 0) return;
    throw new JszxError("--coverage needs code to list. Load it with --bin, or from a tape with a CODE block.");
  });
  run.beforeSteps.push((spectrum) => {
    profiler = new Profiler(spectrum);
  });
  run.output(profile, () =>
    isJson(profile) ? `${formatJson({ routines: profiler?.routines() ?? [] })}\n` : profiler?.describeRoutines(),
  );
  run.output(coverage, (spectrum) =>
    isJson(coverage)
      ? `${formatJson({ instructions: profiler?.coverage(codeOf(spectrum)) ?? [] })}\n`
      : profiler?.describeCoverage(codeOf(spectrum)),
  );
}
