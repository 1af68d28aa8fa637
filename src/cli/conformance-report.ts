import type { SuiteResult } from "../index.ts";
import { print, safe } from "./terminal.ts";

export type FileResult = SuiteResult & { path: string };
type Counts = Pick<SuiteResult, "passed" | "failed" | "excepted">;

const MOST_FAILURES_SHOWN: number = 40;

export function totalOf(results: readonly Counts[]): Counts {
  const sum = (key: keyof Counts): number => results.reduce((total, result) => total + result[key], 0);
  return { passed: sum("passed"), failed: sum("failed"), excepted: sum("excepted") };
}

function describeCounts({ passed, failed, excepted }: Counts): string {
  return `${passed} passed, ${failed} failed${excepted > 0 ? `, ${excepted} excepted` : ""}`;
}

export function printLine(result: FileResult, withTranslations: boolean): void {
  const counts = describeCounts(result) + (withTranslations ? `, in ${result.translations} translations` : "");
  print(safe(`${result.failed > 0 ? "FAIL" : "ok  "} ${result.path} (${result.suite}): ${counts}`));
}

function printExceptions(results: readonly FileResult[]): void {
  const exceptions = results.flatMap((result) => result.exceptions);
  for (const reason of new Set(exceptions.map((exception) => exception.reason))) {
    const names = exceptions.filter((exception) => exception.reason === reason).map((exception) => exception.case);
    print(`\nExcepted, because ${reason}:\n  ${safe(names.join(", "))}`);
  }
}

function printFailures(results: readonly FileResult[]): void {
  const failures = results.flatMap(({ failures, suite }) => failures.map((failure) => ({ ...failure, suite })));
  const shown = failures.slice(0, MOST_FAILURES_SHOWN);
  for (const { case: name, instruction, differences, suite } of shown) {
    print(`\n${safe(`FAIL ${name} (${suite})${instruction ? `: ${instruction}` : ""}`)}`);
    for (const { what, expected, actual } of differences)
      print(safe(`  ${what}: expected ${expected}, actual ${actual}`));
  }
  const rest = totalOf(results).failed - shown.length;
  if (rest > 0) print(`\nAnd ${rest} more failures.`);
}

export function printDetails(results: readonly FileResult[]): void {
  printExceptions(results);
  printFailures(results);
  print(`\n${describeCounts(totalOf(results))}`);
}
