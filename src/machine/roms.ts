import { loadRoms, type RomFacts, romFacts } from "../basic-rom/index.ts";
import { JszxError } from "../errors.ts";
import { loadCore, loadDevices, MODEL_IDS, MODELS, type Model, type ModelId } from "../ula/index.ts";

/** The ROMs that a machine runs, and which of our facts hold for them. */
export interface RomSet {
  readonly images: readonly Uint8Array[];
  readonly isOwn: boolean;
  readonly facts: RomFacts;
  readonly hasTapeRoutines: boolean;
}

/** How many bytes must be as in the original for a place to count as the same code. */
const FINGERPRINT = 4;

const originals: Map<ModelId, RomSet> = new Map();

async function originalRoms(model: ModelId): Promise<RomSet> {
  if (!originals.has(model)) {
    const [images] = await Promise.all([loadRoms(model), loadCore(model), loadDevices(MODELS[model])]);
    originals.set(model, { images, isOwn: false, facts: romFacts(model), hasTapeRoutines: true });
  }
  return originals.get(model)!;
}

function checkedImages(model: Model, own: readonly Uint8Array[]): Uint8Array[] {
  const sizes = model.romSizes;
  const total = sizes.reduce((sum, size) => sum + size);
  if (own.length === 1 && own[0]!.length === total) {
    return sizes.map((size, index) => new Uint8Array(own[0]!.subarray(index * sizes[0]!, index * sizes[0]! + size)));
  }
  if (own.length === sizes.length && own.every((image, index) => image.length === sizes[index])) {
    return own.map((image) => new Uint8Array(image));
  }
  const list = (numbers: readonly number[]): string => numbers.map((size) => size.toLocaleString("en")).join(" + ");
  const given = list(own.map((image) => image.length)) || "no";
  throw new JszxError(`The ROM is the wrong size: it has ${given} bytes, and the ${model.name} needs ${list(sizes)}.`);
}

export async function romSet(model: ModelId, own?: readonly Uint8Array[]): Promise<RomSet> {
  if (!MODEL_IDS.includes(model)) throw new JszxError(`There is no machine "${model}". Use ${MODEL_IDS.join(", ")}.`);
  const original = await originalRoms(model);
  if (!own) return original;
  const images = checkedImages(MODELS[model], own);
  const isSame = (rom: number, from: number, to: number): boolean =>
    original.images[rom]!.subarray(from, to).every((byte, offset) => byte === images[rom]![from + offset]);
  const { facts } = original;
  const kept = (places: RomFacts["report"]): RomFacts["report"] =>
    places.filter(({ rom, address }) => isSame(rom, address, address + FINGERPRINT));
  return {
    images,
    isOwn: true,
    facts: {
      ...facts,
      keyWait: kept(facts.keyWait),
      commandRun: kept(facts.commandRun),
      statement: kept(facts.statement),
      report: kept(facts.report),
      trDos: kept(facts.trDos),
    },
    hasTapeRoutines: isSame(facts.tape.rom, facts.tape.start, facts.tape.end),
  };
}
