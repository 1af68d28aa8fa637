/** Something wrong with what the user gave us. Its message is one line that names the cause and what to do. */
export class JszxError extends Error {
  override readonly name: string = "JszxError";
  /** The kind of fault, for programs to test. A message may be reworded; a code stays. */
  readonly code: string;

  constructor(message?: string, options?: ErrorOptions & { code?: string }) {
    super(message, options);
    this.code = options?.code ?? "bad-input";
  }
}
