/** The only error that this package throws. Its message is one line that names the cause. */
export class TapeError extends Error {
  override readonly name: string = "TapeError";
}
