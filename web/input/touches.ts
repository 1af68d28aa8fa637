import type { Key } from "../../src/index.ts";
import type { ScreenHost } from "../host.ts";
import { send } from "./send.ts";

interface Touch {
  readonly key: Key;
  /** A shift that has been used while held, or tapped to unlatch it, does not latch when it is let go. */
  spent: boolean;
}

const isShift = (key: Key): boolean => key === "CAPS" || key === "SYMBOL";

/** The fingers on the on-screen keyboard. A shift may be held with one, or tapped to latch it for the next key. */
export class Touches {
  private readonly pointers: Map<string, Touch> = new Map();
  private latched: Key | undefined;

  constructor(
    private readonly host: ScreenHost,
    private readonly onChange: () => void,
  ) {}

  get touched(): Key[] {
    return [...this.pointers.values()].map(({ key }) => key);
  }

  /** The shifts that would go with a key now. */
  get shifts(): Key[] {
    return [...new Set([...(this.latched ? [this.latched] : []), ...this.touched.filter(isShift)])];
  }

  down(id: string, key: Key): void {
    const { host } = this;
    const others = this.shifts.filter((shift) => shift !== key);
    const isLoneShift = isShift(key) && others.length === 0;
    const { typist } = host.spectrum.machine;
    if (!isLoneShift) {
      send(host, { kind: "key-down", id, key: { keys: [...others, key] } });
      for (const touch of this.pointers.values()) touch.spent = true;
    } else if (typist.idle && !typist.cursor) {
      // To a game, a shift is a key like any other.
      send(host, { kind: "key-down", id, key: { keys: [key], exact: true } });
    }
    this.pointers.set(id, { key, spent: !isLoneShift || this.latched === key });
    this.latched = undefined;
    this.onChange();
  }

  up(id: string): void {
    const touch = this.pointers.get(id);
    if (!touch) return;
    this.pointers.delete(id);
    send(this.host, { kind: "key-up", id });
    if (!touch.spent) this.latched = touch.key;
    this.onChange();
  }

  releaseAll(): void {
    for (const id of this.pointers.keys()) this.up(id);
    this.latched = undefined;
    this.onChange();
  }
}
