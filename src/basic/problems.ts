/** A place in a source. Lines and columns count from 1. */
export interface Place {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

export interface Problem extends Place {
  readonly severity: "error" | "warning";
  readonly message: string;
}

/** Past this many, the rest are noise: the text is probably not a listing at all. */
const MOST_OF_EACH_SEVERITY = 2000;

export class Problems {
  readonly all: Problem[] = [];
  private readonly counts: Record<Problem["severity"], number> = { error: 0, warning: 0 };

  get hasErrors(): boolean {
    return this.counts.error > 0;
  }

  get isFull(): boolean {
    return this.counts.error >= MOST_OF_EACH_SEVERITY;
  }

  error(place: Place, message: string): void {
    this.add("error", place, message);
  }

  warn(place: Place, message: string): void {
    this.add("warning", place, message);
  }

  add(severity: Problem["severity"], { file, line, column }: Place, message: string): void {
    if (this.counts[severity]++ < MOST_OF_EACH_SEVERITY) this.all.push({ severity, file, line, column, message });
  }
}

/** In the form that compilers use, and editors understand. */
export function describeProblem({ file, line, column, severity, message }: Problem): string {
  return `${file}:${line}:${column}: ${severity}: ${message}`;
}

/** The start of some text, in quotes, for a message. */
export function excerpt(text: string): string {
  const trimmed = text.trim();
  return `"${trimmed.length > 32 ? `${trimmed.slice(0, 30)}…` : trimmed}"`;
}
