import { JszxError } from "../../errors.ts";
import type { DeviceId, Model } from "../models.ts";
import { amstradAy, sinclairAy, timexAy } from "./ay.ts";
import { busHolder } from "./bus-holder.ts";
import type { DeviceType } from "./device.ts";
import { kempston, timexJoystick } from "./kempston.ts";
import { mouse } from "./mouse.ts";
import { pagingOnRead, plus2aLatch } from "./paging.ts";
import { parallelPort } from "./parallel-port.ts";
import { printer } from "./printer.ts";
import { serialPort } from "./serial-port.ts";
import { timexPorts } from "./timex-ports.ts";
import { ulaPlus } from "./ulaplus.ts";

/** A large device that few models have is a function that imports it, so that no other model fetches its code. */
const DEVICES: Record<DeviceId, DeviceType | (() => Promise<DeviceType>)> = {
  "sinclair-ay": sinclairAy,
  "amstrad-ay": amstradAy,
  "timex-ay": timexAy,
  "paging-on-read": pagingOnRead,
  "plus2a-latch": plus2aLatch,
  "timex-ports": timexPorts,
  "timex-joystick": timexJoystick,
  "bus-holder": busHolder,
  "serial-port": serialPort,
  "parallel-port": parallelPort,
  upd765: async () => (await import("./upd765.ts")).upd765,
  kempston,
  mouse,
  printer,
  ulaplus: ulaPlus,
};

/** Fetches what a `Board` of this model will need. */
export async function loadDevices(model: Model): Promise<void> {
  for (const id of model.devices) {
    const row = DEVICES[id];
    if (typeof row === "function") DEVICES[id] = await row();
  }
}

export function deviceType(id: DeviceId): DeviceType {
  const row = DEVICES[id];
  if (typeof row !== "function") return row;
  throw new JszxError(`The ${id} has not been loaded. Await loadDevices first.`, { code: "not-loaded" });
}
