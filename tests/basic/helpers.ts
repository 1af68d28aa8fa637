import { expect } from "vitest";
import { type BuildOptions, buildListing, describeProblem, type Source } from "../../src/basic/index.ts";

export const hex = (text: string) => Uint8Array.from(Buffer.from(text.replaceAll(" ", ""), "hex"));

/** The bytes of a listing that must have no errors. */
export async function bytesOf(text: string | Uint8Array | Source[], options?: BuildOptions) {
  const { file, problems } = await buildListing(Array.isArray(text) ? text : [{ name: "a.bas", text }], options);
  expect(problems.filter(({ severity }) => severity === "error").map(describeProblem)).toEqual([]);
  return file!.data;
}

export async function problemsOf(text: string, options?: BuildOptions) {
  return (await buildListing([{ name: "a.bas", text }], options)).problems.map(describeProblem);
}

export function storedLine(number: number, body: ArrayLike<number>) {
  return [number >> 8, number & 0xff, (body.length + 1) & 0xff, (body.length + 1) >> 8, ...Array.from(body), 0x0d];
}
