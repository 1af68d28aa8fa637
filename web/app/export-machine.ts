import type { Disk, Machine } from "../../src/index.ts";
import { download } from "../files/download.ts";
import { DRIVE } from "../player/drive.ts";
import type { Player } from "../player/player.ts";
import { nameOf } from "../player/tapes.ts";
import { isBlank } from "../printer/blank.ts";
import { withFiles } from "../session/own-files.ts";
import { count } from "../ui/format.ts";
import { neededFiles } from "./needed-files.ts";

type Format = Parameters<Machine["snapshot"]>[0];

const MOST_NAMED = 5;

/** Downloads a machine as a file that may be passed on, and says what it holds. */
export function exportMachine(player: Player, original: Machine, title: string, format: Format): void {
  const name = `${title}.${format}`;
  const disk = original.board.devices.get<{ disk: Disk | undefined }>(DRIVE)?.disk;
  if (format !== "szx" && format !== "jszx") {
    download(name, original.snapshot(format));
    player.notify(`${name} holds the machine's memory and registers, and no tape${disk ? " or disk" : ""}.`);
    return;
  }
  // The original runs on, and the user may yet ask for this moment with every file.
  const whole = original.clone();
  const { ownTape, tape } = whole.deck;
  const needed = neededFiles(whole);
  const trimmed = whole.clone();
  trimmed.deck.ownTape = withFiles(ownTape, (file) => needed.has(file));
  download(name, trimmed.snapshot(format));

  const files =
    needed.size > MOST_NAMED
      ? [`${needed.size} of your files`]
      : [...needed].map((file) => `your file ${nameOf(file)}`);
  const paper = isBlank(whole.printout) ? undefined : "what it has printed";
  const parts = [
    "the machine",
    tape && "the tape in its deck",
    disk && "the disk in its drive",
    paper,
    whole.capture().roms && "your own ROM",
    ...files,
  ];
  const holds = `${name} holds ${new Intl.ListFormat("en-GB").format(parts.filter((part) => part !== undefined))}.`;
  const others = ownTape.files.length - needed.size;
  const run = (): void => {
    download(name, whole.snapshot(format));
    player.notify(`This ${name} also holds the whole of your own tape: ${count(ownTape.files.length, "file")}.`);
  };
  if (others === 0) player.notify(holds);
  else {
    const action = { label: "Download with all", run };
    player.notify(`${holds} It leaves out ${count(others, "other file")} of your own tape.`, { action });
  }
}
