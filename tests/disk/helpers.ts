import { withTrack } from "../../src/disk/index.ts";
import { blankDisk, Spectrum } from "../../src/index.ts";

export async function openPlus3(disk = blankDisk()) {
  const spectrum = await Spectrum.open({ machine: "plus3" });
  spectrum.insertDisk(disk);
  return spectrum;
}

export async function command(spectrum, text) {
  await spectrum.type(`${text}\n`);
  return (await spectrum.waitForReport()).text;
}

let made = null;

/** A disk that the +3's own ROM has saved to: DISK, which loads BIG.BIN and prints a byte of it; and an array. */
export function savedDisk() {
  made ??= (async () => {
    const spectrum = await openPlus3();
    await spectrum.type('10 load "big.bin" code 32768: print "byte ";peek 32776\n');
    await command(spectrum, 'save "disk" line 10: save "big.bin" code 0,20000');
    await command(spectrum, 'dim a(2): let a(2)=7: save "longname.dat" data a()');
    return spectrum.disk;
  })();
  return made;
}

/** The disk, with some fields of one sector changed. */
export function withSector(disk, cylinder, index, change) {
  const track = disk.tracks[cylinder];
  return withTrack(disk, cylinder, 0, {
    ...track,
    sectors: track.sectors.with(index, { ...track.sectors[index], ...change }),
  });
}
