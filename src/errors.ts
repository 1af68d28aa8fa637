/** Something wrong with what the user gave us. Its message is one line that names the cause and what to do. */
export class JszxError extends Error {
  override readonly name: string = "JszxError";
}
