import type { Spectrum } from "../../src/index.ts";
import type { Host } from "../host.ts";
import { hasDrive } from "../player/drive.ts";

/** A machine with a drive gets the Disk tab, and with it the code that keeps disks. Starting a disk turns to that tab. */
export function watchForDrive(host: Host): void {
  let last: Spectrum | undefined;
  const look = (): void => {
    const { spectrum, session } = host;
    if (spectrum === last) return;
    last = spectrum;
    if (spectrum.disk && session.showing.isSnapshot) void host.showPanel("disk");
    else if (hasDrive(spectrum)) void host.offerPanel("disk");
  };
  host.session.on("change", look);
  look();
}
