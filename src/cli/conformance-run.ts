import { existsSync, lstatSync, realpathSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { type ConformanceOptions, findSuites, JszxError, type ModelId } from "../index.ts";
import { type FileResult, printDetails, printLine, totalOf } from "./conformance-report.ts";
import { fileError, readInput } from "./files.ts";
import { listFolder, osPath } from "./paths.ts";
import { note, printJson } from "./terminal.ts";

export interface ConformanceFlags {
  machine?: ModelId;
  translate: boolean;
  forceTranslate?: boolean;
  json?: boolean;
}

const LARGEST_FILE: number = 400 * 1024 * 1024;

function noSuite({ machine }: ConformanceFlags): string {
  if (machine) return `no test suite that jszx knows for --machine ${machine}. Try it without that flag.`;
  return "no test suite that jszx knows. Give Fuse's tests.in, SingleStepTests JSON, a CP/M exerciser or a test tape.";
}

/** z80-test is looked for beside jszx, and then in the project that it is run from. */
function defaultSuite(): string {
  for (const base of [import.meta.url, resolve("package.json")]) {
    const folders = createRequire(base).resolve.paths("z80-test") ?? [];
    const found = folders.map((folder) => join(folder, "z80-test", "z80-tests", "tests.in")).find(existsSync);
    if (found) return found;
  }
  throw new JszxError("The Fuse cases are in the package z80-test. Run 'npm install z80-test' here, or name a suite.");
}

function isFolder(path: string): boolean {
  try {
    return statSync(osPath(path)).isDirectory();
  } catch (error) {
    throw fileError(path, error);
  }
}

/** Hidden files are left out, and so are links to folders, which could go round in a circle. */
function filesIn(folder: string): string[] {
  return listFolder(folder)
    .filter((name) => !name.startsWith("."))
    .flatMap((name) => {
      const path = join(folder, name);
      if (lstatSync(osPath(path)).isDirectory()) return filesIn(path);
      const stat = statSync(osPath(path), { throwIfNoEntry: false });
      return stat?.isFile() && stat.size > 0 && stat.size <= LARGEST_FILE ? [path] : [];
    });
}

function companionPath(path: string, extension: string): string {
  const beside = `${path.replace(/\.[^./\\]*$/, "")}.${extension}`;
  return existsSync(beside) ? beside : join(dirname(path), `tests.${extension}`);
}

class Run {
  readonly results: FileResult[] = [];
  readonly skipped: string[] = [];
  private readonly done: Set<string> = new Set();
  private readonly flags: ConformanceFlags;

  constructor(flags: ConformanceFlags) {
    this.flags = flags;
  }

  /** False if the file is not a suite. */
  async file(path: string): Promise<boolean> {
    const bytes = readInput(path, LARGEST_FILE);
    const companion = (extension: string): Uint8Array => readInput(companionPath(path, extension));
    try {
      const suites = await findSuites({ name: path, bytes, companion }, this.options());
      if (suites.length === 0) return false;
      const main = suites[0]!.isCompanion ? companionPath(path, "in") : path;
      const identity = existsSync(main) ? realpathSync(main) : main;
      if (this.done.has(identity)) return true;
      this.done.add(identity);
      for (const suite of suites) {
        const result = { path: main, ...(await suite.run()) };
        this.results.push(result);
        if (!this.flags.json) printLine(result, this.flags.forceTranslate === true);
      }
      return true;
    } catch (error) {
      if (error instanceof Error) error.message = `${path}: ${error.message}`;
      throw error;
    }
  }

  async folder(folder: string): Promise<void> {
    const files = filesIn(folder);
    const others: string[] = [];
    for (const path of files) if (!(await this.file(path))) others.push(path);
    if (others.length === files.length) throw new JszxError(`${folder} holds ${noSuite(this.flags)}`);
    this.skipped.push(...others);
  }

  private options(): ConformanceOptions {
    const { machine, translate, forceTranslate } = this.flags;
    return {
      machine,
      translate: forceTranslate ? "eager" : translate,
      onProgress: process.stderr.isTTY ? note : undefined,
    };
  }
}

export async function runConformance(paths: readonly string[], flags: ConformanceFlags): Promise<void> {
  // A mistyped path is reported now, not after the minutes that those before it take.
  const targets = paths.length > 0 ? paths : [defaultSuite()];
  const folders = new Set(targets.filter(isFolder));
  const run = new Run(flags);
  for (const path of targets) {
    if (folders.has(path)) await run.folder(path);
    else if (!(await run.file(path))) throw new JszxError(`${path} is ${noSuite(flags)}`);
  }
  const { results, skipped } = run;
  if (skipped.length > 0) {
    const more = skipped.length > 3 ? ` and ${skipped.length - 3} more` : "";
    note(`Skipped, as no suite to run: ${skipped.slice(0, 3).join(", ")}${more}.`);
  }
  const total = totalOf(results);
  if (flags.json) printJson({ ...total, suites: results, skipped });
  else printDetails(results);
  if (total.failed > 0) process.exitCode = 1;
}
