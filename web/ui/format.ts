export function count(n: number, noun: string): string {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}

export function fileSize(bytes: number): string {
  if (bytes < 100_000) return count(bytes, "byte");
  return bytes < 1e6 ? `${Math.round(bytes / 1e3)} KB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export function minutes(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

export function moment(time: number): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

/** A file's name without its folders and its extension. */
export function stem(path: string): string {
  return path.replace(/^.*[\\/]/, "").replace(/(?<=.)\.[a-z][a-z0-9]{1,3}$/i, "");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
