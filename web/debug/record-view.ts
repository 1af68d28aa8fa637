import type { Host } from "../host.ts";
import { item, itemTool, refill, section } from "../panels/section.ts";
import type { Recording } from "../storage/records.ts";
import { fileSize, minutes, moment } from "../ui/format.ts";
import { button, el, icon } from "../ui/index.ts";
import { gifOf, rzxSessionOf } from "./rzx-session.ts";
import { setText, type View } from "./view.ts";

const ABOUT =
  "A recording plays again exactly as it happened, tape loads and all, so one file makes a whole bug report. " +
  "It is an RZX file, which other emulators play too. To play one here, open it like any other file.";

/** Recording, replaying and making GIFs. */
export function recordView(host: Host): View {
  const rzx = rzxSessionOf(host);
  const { recordings } = rzx;
  const act = async (work: () => unknown): Promise<void> => {
    await host.session.player.attempt(work);
    update();
  };
  /** Start and Stop take each other's place, so the second half of a double click would land on the other. */
  const once =
    (work: () => unknown) =>
    (event: MouseEvent): unknown =>
      event.detail > 1 || act(work);

  const making = el("progress", { "aria-label": "Making the GIF" });
  let isMaking = false;
  const saveGif = async (recording: Recording): Promise<void> => {
    isMaking = true;
    update();
    const gif = await gifOf(recording, (fraction) => {
      making.value = fraction;
      return isMaking;
    }).finally(cancel);
    if (gif) host.download(`${recording.name}.gif`, gif);
  };
  const cancel = (): void => {
    isMaking = false;
  };

  const start = button({
    label: "Start recording",
    icon: "record",
    kind: "primary",
    onclick: once(() => rzx.record()),
  });
  const stop = button({ label: "Stop recording", icon: "stop", onclick: once(() => recordings.finish()) });
  const clock = el("span", { class: "on-air" });
  const played = el("progress", { "aria-label": "Replay" });
  const playing = section(
    "Replaying",
    el("div", { class: "row" }, played, button({ label: "Take over", onclick: () => act(() => rzx.takeOver()) })),
  );

  const all = (): Recording[] => [rzx.opened ?? [], recordings.all].flat().sort((a, b) => b.time - a.time);
  let chosenId: string | undefined;
  const chosen = (): Recording => all().find(({ id }) => id === chosenId) ?? all()[0]!;
  const saveRzx = (): void => host.download(`${chosen().name}.rzx`, chosen().bytes);
  const uses = el(
    "div",
    { class: "row" },
    button({ label: "Replay", icon: "play", onclick: () => act(() => rzx.play(chosen())) }),
    button({ label: "Save RZX", icon: "download", onclick: saveRzx }),
    button({ label: "Save GIF", icon: "camera", onclick: () => act(() => saveGif(chosen())) }),
  );
  const progress = el("div", { class: "row" }, making, button({ label: "Cancel", onclick: cancel }));
  const list = el("ul", { class: "items choices", "aria-label": "Recordings" });
  const kept = section("Recordings", list, uses, progress);

  function row(recording: Recording): HTMLElement {
    const { id, name, time, seconds, bytes } = recording;
    const open = (): void => {
      chosenId = id;
      update();
    };
    const detail = `${minutes(seconds)}, ${fileSize(bytes.length)} · ${moment(time)}`;
    const remove = itemTool(`Delete the recording of ${moment(time)}`, "trash", () => recordings.remove(recording));
    const element = item(
      { picture: icon("record"), name: `${name}.rzx`, detail, open },
      recording !== rzx.opened && remove,
    );
    element.ariaCurrent = String(id === chosen().id);
    return element;
  }

  let listed = "";
  function update(): void {
    const { replay } = rzx;
    const seconds = recordings.secondsSoFar;
    start.hidden = seconds !== undefined;
    stop.hidden = clock.hidden = seconds === undefined;
    setText(clock, minutes(seconds ?? 0));
    playing.hidden = !replay || replay.ended;
    if (replay) played.value = replay.played / (replay.frames || 1);
    kept.hidden = all().length === 0;
    uses.hidden = isMaking;
    progress.hidden = !isMaking;
    const rows = `${chosenId} ${all().map(({ id, seconds }) => id + seconds)}`;
    if (rows !== listed) refill(list, ...all().map(row));
    listed = rows;
  }
  recordings.on("change", update);
  const controls = el("div", { class: "row" }, start, stop, clock);
  return { element: el("div", { class: "view" }, el("p", { class: "muted" }, ABOUT), controls, playing, kept), update };
}
