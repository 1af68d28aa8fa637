import type { Board, PortHook } from "../ula/index.ts";

const hooksOf = new WeakMap<Board, readonly PortHook[]>();

function install(board: Board, hooks: readonly PortHook[]): void {
  hooksOf.set(board, hooks);
  if (hooks.length <= 1) {
    board.portHook = hooks[0];
    return;
  }
  // The board runs faster for each thing that it need not report.
  const all: PortHook = {};
  if (hooks.some(({ read }) => read)) {
    all.read = (port, value, tstate) => hooks.reduce((byte, hook) => hook.read?.(port, byte, tstate) ?? byte, value);
  }
  if (hooks.some(({ write }) => write)) {
    all.write = (port, value, tstate) => {
      for (const hook of hooks) hook.write?.(port, value, tstate);
    };
  }
  board.portHook = all;
}

/** A board has room for one hook. This shares it out, and gives the function that takes this one away again. */
export function hookPorts(board: Board, hook: PortHook): () => void {
  install(board, [...(hooksOf.get(board) ?? []), hook]);
  return (): void =>
    install(
      board,
      hooksOf.get(board)!.filter((other) => other !== hook),
    );
}
