import type { Spectrum } from "../../src/index.ts";
import type { Player } from "../player/player.ts";
import type { HostEvent, ScreenHost } from "../player/screen-host.ts";
import type { NoticeOptions } from "../ui/notices.ts";

/** The part of a `Host` that its player provides. */
export class PlayerHost implements ScreenHost {
  readonly player: Player;

  constructor(player: Player) {
    this.player = player;
  }

  get spectrum(): Spectrum {
    return this.player.spectrum;
  }

  get screen(): HTMLElement {
    return this.player.screen;
  }

  get paused(): boolean {
    return this.player.paused;
  }

  set paused(paused: boolean) {
    this.player.paused = paused;
  }

  get speed(): number {
    return this.player.speed;
  }

  on(event: HostEvent, listener: () => void): () => void {
    return this.player.on(event, listener);
  }

  notify(text: string, options?: NoticeOptions): void {
    this.player.notify(text, options);
  }

  setting<T>(key: string, fallback: T): T {
    return this.player.setting(key, fallback);
  }

  setSetting(key: string, value: unknown): void {
    this.player.setSetting(key, value);
  }

  redraw(): void {
    this.player.redraw();
  }
}
