import type { DeviceType } from "./device.ts";
import { exactly } from "./port-map.ts";

export interface MouseButtons {
  left?: boolean;
  right?: boolean;
  middle?: boolean;
}

/** A movement in pixels, to the right and downwards, and the buttons that are held after it. */
export interface MouseInput extends MouseButtons {
  dx: number;
  dy: number;
}

/** What each of its three ports reads. */
interface MouseState {
  x: number;
  y: number;
  buttons: number;
}

const AT_REST: MouseState = { x: 0, y: 0, buttons: 0xff };
const BUTTON_BITS = { right: 1, left: 2, middle: 4 } as const;

/** The Kempston mouse: two counters that wrap round, the second rising upwards, and buttons that read 0 when held. */
export const mouse: DeviceType<MouseState> = {
  create() {
    let state = AT_REST;
    const restore = (given: MouseState): void => {
      state = given;
    };
    const input = ({ dx, dy, left, right, middle }: MouseInput): void => {
      const held = (left ? BUTTON_BITS.left : 0) | (right ? BUTTON_BITS.right : 0) | (middle ? BUTTON_BITS.middle : 0);
      state = { x: (state.x + Math.round(dx)) & 0xff, y: (state.y - Math.round(dy)) & 0xff, buttons: 0xff ^ held };
    };
    return {
      ports: [
        { mask: 0x01ff, value: 0x00df, read: () => state.buttons },
        { mask: 0x05ff, value: 0x01df, read: () => state.x },
        { mask: 0x05ff, value: 0x05df, read: () => state.y },
      ],
      reset: () => restore(AT_REST),
      capture: () => state,
      restore,
      input,
    };
  },
  wantedAt: () => [0xfadf, 0xfbdf, 0xffdf].map((port) => ({ ...exactly(port), on: "read" })),
};
