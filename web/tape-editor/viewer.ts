import { describeFile, type FileView, safeFileNames, type Tape, viewFile } from "../../src/index.ts";
import { hexDump } from "../../src/internal.ts";
import { download } from "../files/download.ts";
import { nameOf, wordsFor } from "../player/tapes.ts";
import { showDialog } from "../ui/dialog.ts";
import { fileSize } from "../ui/format.ts";
import { button, el } from "../ui/index.ts";
import "./viewer.css";

/** One way to look at a file, and to take it away. */
interface Look {
  readonly label: string;
  readonly element: HTMLElement;
  readonly extension: string;
  contents(): Uint8Array | string | Promise<Blob>;
}

const TEXTS = { listing: ["Listing", "bas"], array: ["Values", "txt"], text: ["Text", "txt"] } as const;
/** Narrower than this, a row of sixteen bytes does not fit. */
const WIDE = "(width >= 700px)";

function textIn(kind: string, label: string, text: string): HTMLElement {
  return el("pre", { class: kind, tabindex: 0, role: "region", "aria-label": label }, text);
}

function lookOf(view: FileView, name: string): Look {
  if (view.kind !== "picture") {
    const [label, extension] = TEXTS[view.kind];
    return { label, extension, element: textIn(view.kind, label, view.text), contents: () => view.text };
  }
  const { width, height, pixels } = view.picture;
  const canvas = el("canvas", { width, height, role: "img", "aria-label": `The picture in ${name}` });
  canvas.getContext("2d")!.putImageData(new ImageData(pixels, width, height), 0, 0);
  const contents = (): Promise<Blob> => new Promise((resolve) => canvas.toBlob((png) => resolve(png!)));
  return { label: "Picture", extension: "png", element: canvas, contents };
}

/** Shows what is in one of a tape's files, without running it. */
export async function showFile(tape: Tape, index: number): Promise<void> {
  const file = tape.files[index]!;
  const view = await viewFile(tape, index);
  const bytes = textIn("bytes", "Bytes", hexDump(file, matchMedia(WIDE).matches ? 16 : 8));
  const looks: Look[] = [
    ...(view ? [lookOf(view, nameOf(file))] : []),
    { label: "Bytes", extension: "bin", element: bytes, contents: () => file.data },
  ];
  let shown = looks[0]!;
  const choices = looks.map((look) =>
    button({ label: look.label, kind: "quiet", small: true, onclick: () => show(look) }),
  );
  const show = (chosen: Look): void => {
    shown = chosen;
    for (const [i, look] of looks.entries()) {
      choices[i]!.ariaPressed = String(look === chosen);
      look.element.hidden = look !== chosen;
    }
  };
  const save = async (): Promise<void> =>
    download(`${safeFileNames([file.name || `file-${index + 1}`])[0]}.${shown.extension}`, await shown.contents());
  show(shown);
  showDialog(
    document.body,
    nameOf(file),
    el("p", { class: "muted" }, `${describeFile(file)} · ${fileSize(file.length)} · ${file.health}`),
    ...tape.findings
      .filter((finding) => finding.file === index)
      .map((finding) => el("p", { class: `finding ${finding.severity}` }, wordsFor(finding))),
    el(
      "div",
      { class: "row" },
      ...choices,
      el("span", { class: "gap" }),
      button({ label: "Download", icon: "download", small: true, onclick: save }),
    ),
    ...looks.map(({ element }) => element),
  ).classList.add("tape-viewer");
}
