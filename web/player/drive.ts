import type { Spectrum } from "../../src/index.ts";

/** The id of the +3's disk controller. */
export const DRIVE = "upd765";

export const hasDrive = ({ machine }: Spectrum): boolean => machine.model.devices.includes(DRIVE);
