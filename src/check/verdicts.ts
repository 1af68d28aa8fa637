import { findReport } from "../basic-rom/index.ts";
import type { FileRequest } from "../machine/index.ts";
import { describeFile, type FileType, printableName, type TapeFile } from "../tape/index.ts";
import { hasLostProgram, hasUpsetBasic } from "./comparison.ts";
import { type Extension, extensionAtStart } from "./extensions.ts";
import { hasCrashed, hasFailed, type Outcome, type Trial } from "./trial.ts";

export type Verdict = "runs" | "loads" | "report" | "crashed" | "waiting" | "needs" | "damaged" | "unreadable";

/** Every verdict, from the best to the worst. */
export const VERDICTS: Readonly<Record<Verdict, { readonly meaning: string; readonly isFailure: boolean }>> = {
  runs: { meaning: "loaded, and ran with no error", isFailure: false },
  loads: { meaning: "loaded, with nothing to start", isFailure: false },
  report: { meaning: "stopped with a BASIC error", isFailure: true },
  crashed: { meaning: "reset itself, hung or ran wild", isFailure: true },
  waiting: { meaning: "waits for a file or a side that is not there", isFailure: true },
  needs: { meaning: "needs hardware or an extension that is not there", isFailure: true },
  damaged: { meaning: "part of the tape is wrong or missing", isFailure: true },
  unreadable: { meaning: "not a tape that we can open", isFailure: true },
};

export type Judgement = [verdict: Verdict, reason: string];

const KINDS: Readonly<Record<FileType, string>> = {
  program: "a program",
  code: "a CODE file",
  numbers: "a number array",
  characters: "a character array",
};

const CRASHES: Readonly<Partial<Record<Outcome, string>>> = {
  reset: "reset the machine",
  cleared: "wiped itself out, and left BASIC as if it had just been switched on",
  wild: "ran wild, through memory that holds no code",
  rubbish: "filled the screen with rubbish",
};

const ENDINGS: Readonly<Partial<Record<Outcome, string>>> = {
  waiting: "Loaded, and is waiting for a key.",
  idle: "Loaded, and is running with nothing changing, as when it waits for a key.",
  prompt: "Loaded, and went back to BASIC.",
  cleared: "Loaded, and cleared its BASIC with NEW, as a loader of machine code may.",
  stopped: "Loaded, drew its screen, and stopped there.",
};

function describeRequest({ type, name }: FileRequest): string {
  return name === undefined ? `${KINDS[type]} of any name` : `${KINDS[type]} named "${printableName(name)}"`;
}

function waitsFor({ outcome, wanted }: Trial): string {
  if (!wanted) return "Loaded, and its loader waits for more than this tape has: perhaps for another side.";
  const others: string = outcome === "asking" ? " Several others could be played in its place." : "";
  const where: string = wanted.name === undefined ? "none follows on this tape" : "this tape has none";
  return `Loaded, and waits for ${describeRequest(wanted)}: ${where}.${others}`;
}

function failure(trial: Trial): Judgement {
  const { outcome, report } = trial;
  if (report && !hasCrashed(trial)) {
    return ["report", `${report.text}. ${findReport(report.text)?.explanation ?? ""}`.trim()];
  }
  const what: string = report
    ? `gave "${report.text}", which is no report of BASIC's`
    : (CRASHES[outcome] ?? "hung: it reads no key, and shows nothing new");
  return ["crashed", `Loaded, and then ${what}.`];
}

/** The verdict on a file of which the tape's own faults are not the cause. */
export function judge(file: TapeFile | undefined, trial: Trial): Judgement {
  const { outcome, report, standInFor, seconds } = trial;
  const missing: Extension | undefined =
    trial.missing ?? (file && hasCrashed(trial) ? extensionAtStart(file) : undefined);
  if (outcome === "unloaded") return ["damaged", "LOAD never finds this file, or never finishes it."];
  if (missing)
    return [
      "needs",
      `It needs ${missing.name}.${report?.isError ? ` Without that it stops with ${report.text}.` : ""}`,
    ];
  if (file && hasUpsetBasic(file, trial)) {
    return [
      "loads",
      `${describeFile(file)}: it loaded over BASIC's own memory, and needs a program from elsewhere to use it.`,
    ];
  }
  if (outcome === "starved" || outcome === "asking") return ["waiting", waitsFor(trial)];
  if (outcome === "unfinished") return ["waiting", "Loaded, and was still reading the tape when the check ended."];
  if (hasFailed(trial) || hasLostProgram(trial)) {
    if (standInFor) {
      return [
        "waiting",
        `It asks for ${describeRequest(standInFor)}: this tape has none, and it fails with another in its place.`,
      ];
    }
    return failure(trial);
  }
  if (file && file.type !== "program" && (report || outcome === "prompt" || outcome === "cleared")) {
    return ["loads", `${describeFile(file)}: it loaded, and there is nothing to start.`];
  }
  // A protected loader may pass its lines off as variables, and BASIC runs them all the same.
  if (file?.type === "program" && file.header!.parameter2 === 0 && !trial.uses.includes("machine code") && report)
    return ["loads", "It holds only variables, and there is nothing to start."];
  if (report) return ["runs", `Loaded, and ran to its end: ${report.text}.`];
  // A snapshot of a machine that has just been switched on has had no program to clear.
  const isAtPrompt: boolean = outcome === "prompt" || (outcome === "cleared" && !trial.uses.includes("machine code"));
  if (!file && isAtPrompt) return ["loads", "Loaded, and BASIC is waiting for a command."];
  const ending: string =
    ENDINGS[outcome] ??
    (seconds < 1
      ? "Loaded, and goes on loading its files again."
      : `Loaded, and was still running after ${Math.round(seconds)} seconds.`);
  const isUnseen: boolean = trial.isBlank && (outcome === "running" || outcome === "idle");
  return ["runs", isUnseen ? `${ending} Its screen showed no picture at the end.` : ending];
}
