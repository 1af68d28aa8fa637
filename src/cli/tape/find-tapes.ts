import { type ByteSource, type Side, TapeError } from "../../index.ts";
import {
  type Contents,
  type Format,
  formatOfName,
  identifyFile,
  laterSides,
  listZip,
  type ZipMember,
} from "../../internal.ts";
import { type WalkedFile, walk } from "../walk.ts";
import { isProgram, type Job, type ReadSettings, type Row, readProgram, unreadable } from "./check-job.ts";
import { withSource } from "./input.ts";

/** Takes a file to check, or the verdict on one that there is no use in checking. It resolves when it wants more. */
export type Taker = (found: Job | Row) => Promise<void>;

/**
 * Whether a file that nobody named deserves a verdict: we can run it, or can name it as another machine's, or its name
 * says that it is a tape. Any other is somebody's readme or cover scan. So is a listing, which any text can look like.
 */
function deservesVerdict(format: Format | undefined, path: string): boolean {
  const claimed: Format | undefined = formatOfName(path);
  if (claimed?.holds === "tape" || claimed?.holds === "files") return true;
  return format?.holds === "programs" || (isProgram(format) && format!.holds !== "listing");
}

/** Gives the tapes in one file, or the verdict on it, to `take`. Resolves with the number of files passed over. */
export async function takeTapes(file: WalkedFile, settings: ReadSettings, take: Taker): Promise<number> {
  const { path, isNamed, stat, error } = file;
  let passedOver: number = 0;

  const visitZip = async (zip: ByteSource): Promise<void> => {
    const all: ZipMember[] = (await listZip(zip)).sort((a, b) => Number(a.path > b.path) - Number(a.path < b.path));
    const members: ZipMember[] = all.filter((member) => deservesVerdict(member.format, member.path));
    if (members.length === 0 && isNamed) throw new TapeError("The ZIP holds no tape.");
    passedOver += all.length - members.length;
    const taken: Set<string> = new Set();
    const inZip = (name: string): string => `${path}/${name}`;
    const open = async (member: ZipMember): Promise<Job> => {
      const contents: Contents = await member.read(settings);
      if (contents.kind !== "tape") return { path: inZip(member.path), contents };
      const sides: Side[] = await laterSides(member, members.slice(members.indexOf(member)));
      for (const { name } of sides) taken.add(name);
      return {
        path: inZip(member.path),
        contents: { ...contents, sides: sides.map(({ name, tape }) => ({ name: inZip(name), tape })) },
      };
    };
    for (const member of members) {
      if (taken.has(member.path)) continue;
      await take(await open(member).catch((error: unknown) => unreadable(inZip(member.path), error)));
    }
  };

  const visitFile = async (source: ByteSource): Promise<Job | undefined> => {
    const format: Format | undefined = await identifyFile(source, path);
    if (format?.holds === "files") await visitZip(source);
    // A pipe can be read only once, so no worker can open it again.
    else if (!stat?.isFile()) return { path, contents: await readProgram(source, path, settings) };
    else if (isNamed || deservesVerdict(format, path)) return { path };
    else passedOver++;
    return undefined;
  };

  const found: Job | Row | undefined = error
    ? unreadable(path, error)
    : await withSource(path, visitFile).catch((cause: unknown) => unreadable(path, cause));
  if (found) await take(found);
  return passedOver;
}

/** Finds what there is to check in files, folders and ZIPs, in order of name. Gives the number of files passed over. */
export async function findTapes(paths: readonly string[], settings: ReadSettings, take: Taker): Promise<number> {
  let passedOver: number = 0;
  for (const file of walk(paths)) passedOver += await takeTapes(file, settings, take);
  return passedOver;
}
