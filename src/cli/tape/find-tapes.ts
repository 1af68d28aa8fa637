import * as fs from "node:fs";
import { join } from "node:path";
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
import { fileError } from "../files.ts";
import { listFolder, osPath } from "../paths.ts";
import { isProgram, type Job, type ReadSettings, type Row, readProgram, unreadable } from "./check-job.ts";
import { withSource } from "./input.ts";

/** Takes a file to check, or the verdict on one that there is no use in checking. It resolves when it wants more. */
export type Taker = (found: Job | Row) => Promise<void>;

const CLUTTER: RegExp = /^(\._|\.git$|__MACOSX$)/;

/**
 * Whether a file that nobody named deserves a verdict: we can run it, or can name it as another machine's, or its name
 * says that it is a tape. Any other is somebody's readme or cover scan. So is a listing, which any text can look like.
 */
function deservesVerdict(format: Format | undefined, path: string): boolean {
  const claimed: Format | undefined = formatOfName(path);
  if (claimed?.holds === "tape" || claimed?.holds === "files") return true;
  return format?.holds === "programs" || (isProgram(format) && format!.holds !== "listing");
}

/** Finds what there is to check in files, folders and ZIPs, in order of name. Gives the number of files passed over. */
export async function findTapes(paths: readonly string[], settings: ReadSettings, take: Taker): Promise<number> {
  /** Links can lead to one folder twice, or round in a circle. */
  const visited: Set<string> = new Set();
  let passedOver: number = 0;

  const visitZip = async (path: string, zip: ByteSource, isNamed: boolean): Promise<void> => {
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

  const visitFile = async (path: string, isNamed: boolean, isPipe: boolean): Promise<void> => {
    const job: Job | undefined = await withSource(path, async (source) => {
      const format: Format | undefined = await identifyFile(source, path);
      if (format?.holds === "files") await visitZip(path, source, isNamed);
      // A pipe can be read only once, so no worker can open it again.
      else if (isPipe) return { path, contents: await readProgram(source, path, settings) };
      else if (isNamed || deservesVerdict(format, path)) return { path };
      else passedOver++;
      return undefined;
    });
    if (job) await take(job);
  };

  const visit = async (path: string, isNamed: boolean): Promise<void> => {
    try {
      const stat: fs.BigIntStats | undefined =
        isNamed && path === "-" ? undefined : fs.statSync(osPath(path), { bigint: true });
      // A pipe in a folder would make us wait for ever.
      if (!stat?.isDirectory())
        return isNamed || stat!.isFile() ? await visitFile(path, isNamed, !stat?.isFile()) : undefined;
      if (visited.has(`${stat.dev}:${stat.ino}`)) return;
      visited.add(`${stat.dev}:${stat.ino}`);
      for (const name of listFolder(path)) if (!CLUTTER.test(name)) await visit(join(path, name), false);
    } catch (error) {
      const isOfDisk: boolean = error instanceof Error && "syscall" in error;
      await take(unreadable(path, isOfDisk ? fileError(path, error) : error));
    }
  };

  for (const path of paths) await visit(path, true);
  return passedOver;
}
