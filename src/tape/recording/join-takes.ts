import type { Block } from "../blocks.ts";
import { bitsRead, type Passage, type Reading } from "./demodulate/passage.ts";
import type { BlockHealth } from "./repair/block-health.ts";
import { toBlocks } from "./to-blocks.ts";

/** A take's passages in order, and the time at which it ends. */
export interface HeardTake {
  readonly passages: readonly Passage[];
  readonly end: number;
}

/** The pulses and pauses that follow a reading in its take, up to the next reading. */
interface Sequel {
  readonly blocks: Block[];
  next?: Reading;
}

function pulsesIn({ blocks }: Sequel): number {
  return blocks.reduce((sum, block) => sum + (block.kind === "pulses" ? block.lengths.length : 0), 0);
}

/** The tape that a side's blocks make, each from its best reading, and the index that each has on it. */
export function joinTakes(
  takes: readonly HeardTake[],
  side: readonly (readonly BlockHealth[])[],
  repairing: boolean,
): { blocks: Block[]; indexes: number[] } {
  const healthOf: Map<Reading, BlockHealth> = new Map(side.flat().map((health) => [health.reading, health]));
  const dataOf: Map<Reading, Block> = new Map();
  const sequels: Map<Reading, Sequel> = new Map();
  const openings: Sequel[] = takes.map(({ passages, end }) => {
    const readingAt: Map<number, Reading> = new Map();
    const contents = (reading: Reading, block: number): BlockHealth["contents"] => {
      readingAt.set(block, reading);
      const { repair, contents: asHeard } = healthOf.get(reading)!;
      return repair && repairing ? { data: repair.bytes, usedBits: 8 } : asHeard;
    };
    const opening: Sequel = { blocks: [] };
    let sequel: Sequel = opening;
    for (const [index, block] of toBlocks(passages, { end, recorded: true, contents }).entries()) {
      const reading: Reading | undefined = readingAt.get(index);
      if (reading) {
        sequel.next = reading;
        sequel = { blocks: [] };
        sequels.set(reading, sequel);
        dataOf.set(reading, block);
      } else sequel.blocks.push(block);
    }
    return opening;
  });

  // Pulses may be all that one take made of a block that another read. So what lies between two blocks comes from a
  // take that has no block missing there, if there is one.
  const leadsTo = (place: number) => (sequel: Sequel) =>
    side[place]?.some(({ reading }) => reading === sequel.next) ?? sequel.next === undefined;
  const blocks: Block[] = [...(openings.find(leadsTo(0)) ?? openings[0]!).blocks];
  const indexes: number[] = side.map((readings, place) => {
    const best: Reading = readings[0]!.reading;
    const sequelOf = ({ reading }: BlockHealth): Sequel => sequels.get(reading)!;
    const asLong: Sequel[] = readings
      .filter(({ reading }) => bitsRead(reading) >> 3 >= bitsRead(best) >> 3)
      .map(sequelOf);
    // What follows a shorter reading may begin with the rest of its own block, so it has to have fewer pulses.
    const cleaner: Sequel[] = readings.map(sequelOf).filter((sequel) => pulsesIn(sequel) < pulsesIn(asLong[0]!));
    const index: number = blocks.push(dataOf.get(best)!) - 1;
    for (const block of ([...asLong, ...cleaner].find(leadsTo(place + 1)) ?? asLong[0]!).blocks) blocks.push(block);
    return index;
  });
  return { blocks, indexes };
}
