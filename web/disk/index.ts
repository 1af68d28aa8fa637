import type { Host } from "../host.ts";

/** Brings the Disk tab out, and with it the code that keeps disks, whenever a machine with a drive comes on show. */
export function watchForDrive(host: Host): void {
  let hadDrive = false;
  const look = (): void => {
    const hasDrive = host.spectrum.machine.model.devices.includes("upd765");
    if (hasDrive && !hadDrive) void host.showPanel("disk");
    hadDrive = hasDrive;
  };
  host.session.on("change", look);
  look();
}
