import { blankDisk, type Disk, describeFile, JszxError, type TapeFile, writeDisk } from "../../src/index.ts";
import { filesOfDisk, readDirectory } from "../../src/internal.ts";
import type { Host } from "../host.ts";
import { item, itemTool, refill, section } from "../panels/section.ts";
import { hasDrive } from "../player/drive.ts";
import { readFile } from "../player/read-file.ts";
import { pickFile } from "../ui/fields.ts";
import { count, fileSize, moment, stem } from "../ui/format.ts";
import { button, type Child, el, icon } from "../ui/index.ts";
import { isSameDisk, type WrittenDisk, WrittenDisks } from "./written-disks.ts";
import "./disk.css";

/** A SAVE writes in many frames, and nobody can read a list that changes in each. */
const REFRESH_MS = 150;
const MOST_NAMED = 4;

const titleOf = ({ name }: Disk): string => (name ? stem(name) : "My disk");

/** Switches a +3 on with the disk in its drive, and starts one of its files, or with none the disk itself. */
function start(host: Host, disk: Disk, load?: number): Promise<boolean> {
  const contents = { kind: "disk", bytes: writeDisk(disk), disk, tape: filesOfDisk(disk) } as const;
  const opened = { ...contents, notes: [], name: `${titleOf(disk)}.dsk`, isOneOfSeveral: false };
  return host.start(() => host.launcher.open(opened, { load }));
}

function downloadTool(host: Host, disk: Disk): HTMLElement {
  return itemTool(`Download ${titleOf(disk)}`, "download", () =>
    host.download(`${titleOf(disk)}.dsk`, writeDisk(disk)),
  );
}

async function insertFile(host: Host, file: File): Promise<void> {
  const opened = await readFile(host.session.player.notices, { file, name: file.name });
  if (!opened) return;
  if (opened.kind !== "disk") throw new JszxError(`${opened.name} is not a +3 disk. Use “Open a file” for it.`);
  host.spectrum.insertDisk(opened.disk);
  for (const { severity, message } of opened.tape.findings) if (severity !== "note") host.notify(message);
}

function fileRow(host: Host, disk: Disk, file: TapeFile, index: number): HTMLElement {
  const isProgram = file.type === "program";
  const look = (): unknown =>
    host.session.player.attempt(async () =>
      (await import("../tape-editor/viewer.ts")).showFile(filesOfDisk(disk), index),
    );
  const open = (): unknown => (isProgram ? start(host, disk, index) : look());
  const detail = [describeFile(file), fileSize(file.length), file.health === "damaged" && "damaged"]
    .filter(Boolean)
    .join(" · ");
  return item(
    { picture: icon(isProgram ? "play" : "disk"), name: file.name, detail, open },
    isProgram && itemTool(`Look inside ${file.name}`, "search", look),
  );
}

function driveContents(host: Host): Child[] {
  if (!hasDrive(host.spectrum))
    return [el("p", { class: "muted" }, "This machine has no disk drive. Open a disk, and jszx changes to a +3.")];
  const { disk } = host.spectrum;
  const insert = (next: Disk | undefined): void => {
    host.spectrum.insertDisk(next);
    host.screen.focus({ preventScroll: true });
  };
  const choose = (): void => pickFile((file) => host.session.player.report(() => insertFile(host, file)));
  const tools = el(
    "div",
    { class: "row" },
    button({ label: disk ? "Change disk" : "Put a disk in", icon: "open", small: true, onclick: choose }),
    button({ label: "Blank disk", icon: "plus", small: true, onclick: () => insert(blankDisk()) }),
    disk && button({ label: "Take out", kind: "quiet", small: true, onclick: () => insert(undefined) }),
  );
  if (!disk) {
    const advice = [
      "The drive is empty. The +3 saves to a disk, unless you type ",
      el("kbd", {}, 'save "t:"'),
      " first.",
    ];
    return [el("p", { class: "muted" }, ...advice), tools];
  }
  const { files, findings } = filesOfDisk(disk);
  const directory = readDirectory(disk);
  const free = directory?.unreadable === 0 && `${directory.freeBytes / 1024}K free`;
  const detail = [count(files.length, "file"), free, "click to start it"].filter(Boolean).join(" · ");
  const whole = item(
    { picture: icon("disk"), name: titleOf(disk), detail, open: () => start(host, disk) },
    downloadTool(host, disk),
  );
  return [
    el("ul", { class: "items", "aria-label": "The disk in the drive" }, whole),
    tools,
    ...findings
      .filter(({ file, code }) => file === undefined && code !== "no-header")
      .map(({ message }) => el("p", { class: "muted" }, message)),
    files.length > 0 &&
      el(
        "ul",
        { class: "items", "aria-label": "Files on the disk" },
        ...files.map((file, index) => fileRow(host, disk, file, index)),
      ),
  ];
}

function writtenRow(host: Host, disks: WrittenDisks, written: WrittenDisk): HTMLElement {
  const { disk, time } = written;
  const name = titleOf(disk);
  const names = readDirectory(disk)?.files.map((file) => file.name) ?? [];
  const holds = names.length > MOST_NAMED || names.length === 0 ? count(names.length, "file") : names.join(", ");
  const isIn = host.spectrum.disk !== undefined && isSameDisk(host.spectrum.disk, disk);
  const when = host.database.trouble ? "not stored" : moment(time);
  const open = (): void => {
    if (!hasDrive(host.spectrum)) void start(host, disk);
    else if (isIn) host.notify(`${name} is in the drive already.`);
    else host.spectrum.insertDisk(disk);
  };
  const erase = (): void =>
    host.notify(`${name} has been erased from this list.`, {
      action: { label: "Undo", run: disks.erase(written) },
      until: host.session.inWorkspace,
    });
  const detail = [holds, when, isIn && "in the drive"].filter(Boolean).join(" · ");
  return item(
    { picture: icon("disk"), name, detail, open },
    downloadTool(host, disk),
    itemTool(`Erase ${name}`, "trash", erase),
  );
}

/** A file's own disk is never changed, so opening it again gives a disk without what was saved to it. */
function offerWrittenCopy(host: Host, disks: WrittenDisks): void {
  const { disk } = host.spectrum;
  const namesakes = disks.all.filter((each) => disk?.name && each.disk.name === disk.name);
  if (!disk || !namesakes[0] || namesakes.some((each) => isSameDisk(each.disk, disk))) return;
  const yours = namesakes[0].disk;
  host.notify(`You have saved to another copy of ${titleOf(disk)}, which is kept under Disk.`, {
    action: { label: "Start that one", run: () => start(host, yours) },
  });
}

/** Fills the Disk tab. From now on, whatever is written to a disk is kept. */
export function mountDiskPanel(container: HTMLElement, host: Host): void {
  const disks = new WrittenDisks(host);
  const [drive, written] = [el("div", { class: "drive" }), el("div")];
  let timer: ReturnType<typeof setTimeout> | undefined;
  const update = (): void => {
    timer = undefined;
    refill(drive, ...driveContents(host));
    const rows = disks.all.map((each) => writtenRow(host, disks, each));
    refill(
      written,
      rows.length > 0
        ? el("ul", { class: "items", "aria-label": "Disks that you have written to" }, ...rows)
        : el(
            "p",
            { class: "muted" },
            "None so far. A disk that the Spectrum saves to is kept here, and your own file is never changed.",
          ),
    );
  };
  disks.on("change", () => {
    if (timer === undefined) timer = setTimeout(update, REFRESH_MS);
  });
  let last = host.spectrum;
  host.session.on("change", () => {
    if (host.spectrum !== last && host.session.showing.isSnapshot) offerWrittenCopy(host, disks);
    last = host.spectrum;
  });
  update();
  container.append(section("Drive A", drive), section("Disks that you have written to", written));
}
