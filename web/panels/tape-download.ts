import type { Tape, WritableFormat } from "../../src/index.ts";
import type { Page } from "../app/page.ts";
import { inBackground } from "../files/background.ts";
import { download } from "../files/download.ts";
import type { Player } from "../player/player.ts";
import { choose } from "../ui/dialog.ts";
import { button } from "../ui/index.ts";

const FORMATS: readonly { format: WritableFormat; name: string; detail: string }[] = [
  { format: "tzx", name: "TZX", detail: "Keeps everything. The usual choice." },
  { format: "tap", name: "TAP", detail: "Bytes only, for the simplest emulators." },
  { format: "pzx", name: "PZX", detail: "A tidier way to keep the exact pulses." },
  { format: "wav", name: "WAV", detail: "Sound, to play into a real Spectrum." },
];

export async function askForFormat(title: string): Promise<WritableFormat | undefined> {
  return FORMATS[(await choose(document.body, title, FORMATS)) ?? -1]?.format;
}

/** Asks for a format and downloads the tape in it, saying whatever that format loses. */
export async function downloadTape({ notices }: Player, tape: Tape, name: string): Promise<void> {
  const format = await askForFormat(`Download “${name}” as`);
  if (!format) return;
  const task = notices.task(`Writing ${name}.${format}`);
  const { bytes, losses } = await inBackground("write", { tape, format }, task).finally(task.end);
  download(`${name}.${format}`, bytes);
  if (losses.length > 0) notices.show(losses.join(" "));
}

export function tapeDownload({ player }: Page, label: string, tape: Tape, name: string): HTMLElement {
  const onclick = (): Promise<boolean> => player.attempt(() => downloadTape(player, tape, name));
  return button({ label, icon: "download", small: true, onclick });
}
