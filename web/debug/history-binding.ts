import { History, type Machine } from "../../src/index.ts";
import type { Host } from "../host.ts";

const histories = new WeakMap<Machine, History>();
const followed = new WeakSet<Host>();

/** A key that was down at the moment turned back to was let go in a future that is now forgotten. */
function letGoOnResume(host: Host): void {
  let wasTurnedBack = false;
  let stopListening = (): void => {};
  const listen = (): void => {
    stopListening();
    wasTurnedBack = false;
    stopListening = host.spectrum.machine.on("restore", () => {
      wasTurnedBack = host.paused;
    });
  };
  listen();
  host.on("machine", listen);
  host.on("pace", () => {
    if (host.paused || !wasTurnedBack) return;
    wasTurnedBack = false;
    const { machine } = host.spectrum;
    machine.apply({ kind: "key-up" });
    machine.setKeys([]);
    machine.setJoystick([]);
  });
}

/** The past of the machine on the screen. From the first call on, that of every later machine is kept too. */
export function historyOf(host: Host): History {
  const { machine } = host.spectrum;
  if (!histories.has(machine)) histories.set(machine, new History(machine));
  if (!followed.has(host)) {
    followed.add(host);
    host.on("machine", () => historyOf(host));
    letGoOnResume(host);
  }
  return histories.get(machine)!;
}
