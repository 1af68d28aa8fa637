import { JszxError } from "../errors.ts";
import { TapeError } from "../tape/index.ts";

/**
 * Does some work on a file, and puts the file's name before any error of ours. No reader does that for itself, except
 * for a listing's errors, which begin with their place.
 */
export async function aboutFile<T>(name: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof JszxError || error instanceof TapeError) || error.code === "listing-errors") throw error;
    throw new JszxError(`${name}: ${error.message}`, { code: error.code });
  }
}
