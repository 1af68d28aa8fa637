import type { Host } from "../host.ts";
import { section } from "../panels/section.ts";
import { fileSize, messageOf, minutes } from "../ui/format.ts";
import { button, el } from "../ui/index.ts";
import { gifOf, rzxSessionOf } from "./rzx-session.ts";
import { setText, type View } from "./view.ts";

const ABOUT =
  "A recording plays again exactly as it happened, tape loads and all, so one file makes a whole bug report. " +
  "It is an RZX file, which other emulators play too. To play one here, open it like any other file.";

/** Recording, replaying and making GIFs. */
export function recordView(host: Host): View {
  const rzx = rzxSessionOf(host);
  const acting = (work: () => unknown) => async (): Promise<void> => {
    try {
      await work();
    } catch (error) {
      host.notify(messageOf(error), { kind: "error" });
    }
    update();
  };

  const making = el("progress", { "aria-label": "Making the GIF" });
  let isMaking = false;
  const saveGif = async (): Promise<void> => {
    const take = rzx.take!;
    isMaking = true;
    update();
    const gif = await gifOf(take, (fraction) => {
      making.value = fraction;
      return isMaking;
    }).finally(() => {
      isMaking = false;
    });
    if (gif) host.download(`${take.name}.gif`, gif);
  };
  const cancel = (): void => {
    isMaking = false;
  };

  const start = button({
    label: "Start recording",
    icon: "record",
    kind: "primary",
    onclick: acting(() => rzx.record()),
  });
  const stop = button({ label: "Stop recording", icon: "stop", onclick: acting(() => rzx.finish()) });
  const clock = el("span", { class: "on-air" });
  const played = el("progress", { "aria-label": "Replay" });
  const playing = section(
    "Replaying",
    el("div", { class: "row" }, played, button({ label: "Take over", onclick: acting(() => rzx.takeOver()) })),
  );
  const detail = el("p");
  const uses = el(
    "div",
    { class: "row" },
    button({
      label: "Replay",
      icon: "play",
      onclick: acting(() => rzx.play(rzx.take!.bytes, rzx.take!.name)),
    }),
    button({
      label: "Save RZX",
      icon: "download",
      onclick: () => host.download(`${rzx.take!.name}.rzx`, rzx.take!.bytes),
    }),
    button({ label: "Save GIF", icon: "camera", onclick: acting(saveGif) }),
  );
  const progress = el("div", { class: "row" }, making, button({ label: "Cancel", onclick: cancel }));
  const last = section("Last recording", detail, uses, progress);

  function update(): void {
    const { recorder, replay, take } = rzx;
    start.hidden = recorder !== undefined;
    stop.hidden = clock.hidden = !recorder;
    setText(clock, minutes(rzx.recordedSeconds));
    playing.hidden = !replay || replay.ended;
    if (replay) played.value = replay.played / (replay.frames || 1);
    last.hidden = !take;
    if (take) setText(detail, `${take.name}.rzx: ${minutes(take.seconds)}, ${fileSize(take.bytes.length)}`);
    uses.hidden = isMaking;
    progress.hidden = !isMaking;
  }
  const controls = el("div", { class: "row" }, start, stop, clock);
  return { element: el("div", { class: "view" }, el("p", { class: "muted" }, ABOUT), controls, playing, last), update };
}
