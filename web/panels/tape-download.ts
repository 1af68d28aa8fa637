import type { Tape, WritableFormat } from "../../src/index.ts";
import type { Page } from "../app/page.ts";
import { inBackground } from "../files/background.ts";
import { download } from "../files/download.ts";
import { choose } from "../ui/dialog.ts";
import { button } from "../ui/index.ts";

const FORMATS: readonly { format: WritableFormat; name: string; detail: string }[] = [
  { format: "tzx", name: "TZX", detail: "Keeps everything. The usual choice." },
  { format: "tap", name: "TAP", detail: "Bytes only, for the simplest emulators." },
  { format: "pzx", name: "PZX", detail: "A tidier way to keep the exact pulses." },
  { format: "wav", name: "WAV", detail: "Sound, to play into a real Spectrum." },
];

/** A button that asks for a format and downloads the tape in it, saying whatever that format loses. */
export function tapeDownload({ player }: Page, label: string, tape: Tape, name: string): HTMLElement {
  const write = async (): Promise<void> => {
    const format = FORMATS[(await choose(document.body, `Download “${name}” as`, FORMATS)) ?? -1]?.format;
    if (!format) return;
    const task = player.notices.task(`Writing ${name}.${format}`);
    const { bytes, losses } = await inBackground("write", { tape, format }, task).finally(task.end);
    download(`${name}.${format}`, bytes);
    if (losses.length > 0) player.notify(losses.join(" "));
  };
  return button({ label, icon: "download", small: true, onclick: () => player.attempt(write) });
}
