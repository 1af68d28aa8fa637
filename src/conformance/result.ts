export interface Difference {
  what: string;
  expected: string;
  actual: string;
}

export interface Failure {
  case: string;
  /** For a case of one instruction: its bytes and its mnemonic. */
  instruction?: string;
  differences: Difference[];
}

/** A case that contradicts better evidence. It is counted apart, and never as a pass. */
export interface Exception {
  case: string;
  reason: string;
}

export interface SuiteResult {
  /** Which suite the file was recognised as. */
  suite: string;
  passed: number;
  failed: number;
  excepted: number;
  /** How many pieces of code were translated on the way. */
  translations: number;
  /** The first failures. `failed` counts them all. */
  failures: Failure[];
  exceptions: Exception[];
}

export interface SuiteOptions {
  /** False runs only the interpreter. "eager" translates code the first time that it runs. */
  translate?: boolean | "eager";
  /** Called with each line that a long suite prints. */
  onProgress?(line: string): void;
}

const MOST_FAILURES_KEPT: number = 20;

export class Tally {
  readonly result: SuiteResult;

  constructor(suite: string) {
    this.result = { suite, passed: 0, failed: 0, excepted: 0, translations: 0, failures: [], exceptions: [] };
  }

  pass(): void {
    this.result.passed++;
  }

  fail(failure: Failure): void {
    if (++this.result.failed <= MOST_FAILURES_KEPT) this.result.failures.push(failure);
  }

  except(name: string, reason: string): void {
    this.result.excepted++;
    this.result.exceptions.push({ case: name, reason });
  }

  finish(core: { translations: { made: number } }): SuiteResult {
    return { ...this.result, translations: core.translations.made };
  }

  /** One case, which passes if what was seen is what was wanted. */
  check(name: string, what: string, expected: string, actual: string): void {
    if (actual === expected) this.pass();
    else this.fail({ case: name, differences: [{ what, expected, actual }] });
  }
}
