/** The only error that this package throws. Its message is one line that names the cause. */
export class TapeError extends Error {
  override readonly name: string = "TapeError";
  /** The kind of fault, for programs to test. A message may be reworded; a code stays. */
  readonly code: string;

  constructor(message?: string, options?: ErrorOptions & { code?: string }) {
    super(message, options);
    this.code = options?.code ?? "bad-tape";
  }
}
