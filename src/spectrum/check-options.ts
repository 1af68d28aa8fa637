import { badArgument, checkBytes, checkChoice, checkList, checkSeconds, checkType, checkWhole } from "../arguments.ts";
import { JszxError } from "../errors.ts";
import { MODEL_IDS } from "../ula/index.ts";
import type { OpenOptions } from "./options.ts";
import type { StepOptions } from "./step-loop.ts";

type Check = (name: string, value: unknown) => unknown;

const ofType =
  (type: Parameters<typeof checkType>[2]): Check =>
  (name, value) =>
    checkType(name, value, type);
const oneOf =
  (choices: readonly string[]): Check =>
  (name, value) =>
    checkChoice(name, value, choices);

/** Takes a model as people write it, too: "48K", "+3". */
const checkModel: Check = (name, value) => {
  const plain = typeof value === "string" && value.toLowerCase().replace(/\s|k$/g, "").replace("+", "plus");
  return MODEL_IDS.find((id) => id === plain) ?? checkChoice(name, value, MODEL_IDS);
};

const checkSignal: Check = (name, value) => {
  if (typeof (value as StepOptions["signal"])?.aborted === "boolean") return value;
  throw badArgument(name, "an AbortSignal", value);
};

const STEP_CHECKS: Readonly<Record<string, Check>> = {
  timeout: checkSeconds,
  signal: checkSignal,
  settle: ofType("boolean"),
};

const OPEN_CHECKS: { readonly [Name in keyof OpenOptions]: Check } = {
  fileName: ofType("string"),
  machine: checkModel,
  prefer: checkModel,
  usr0: ofType("boolean"),
  load(name, value) {
    if (value === true) return undefined;
    return value === false || typeof value === "string" ? value : checkWhole(`${name}, if not a name,`, value, 0);
  },
  wait: ofType("boolean"),
  loadSpeed: oneOf(["instant", "real"]),
  playAs: ofType("string"),
  exactNames: ofType("boolean"),
  timeout: checkSeconds,
  choose: ofType("function"),
  repair: ofType("boolean"),
  onProgress: ofType("function"),
  signal: checkSignal,
  prepare: ofType("function"),
  roms: (name, value) =>
    (ArrayBuffer.isView(value) ? [value] : checkList(name, value)).map((rom) => checkBytes(name, rom)),
  issue2: ofType("boolean"),
  lateTiming: ofType("boolean"),
  translate: (name, value) => (value === "eager" ? value : checkType(`${name}, if not "eager",`, value, "boolean")),
};

/** The same but for a letter more, a letter less, or two letters that have changed places. */
function isOneSlipFrom(given: string, name: string): boolean {
  let at = 0;
  while (at < name.length && given[at] === name[at]) at++;
  const [a, b] = [given.slice(at), name.slice(at)];
  return a.slice(1) === b || a === b.slice(1) || a === `${b[1]}${b[0]}${b.slice(2)}`;
}

/** Other keys are let through, since a host may keep its own in the same object, but not one that looks misspelt. */
function refuseMisspelt(key: string, known: readonly string[]): void {
  const plain = key === "model" ? "machine" : key.toLowerCase().replace(/[-_]/g, "");
  const meant = known.find((name) => isOneSlipFrom(plain, name.toLowerCase()));
  if (meant) throw new JszxError(`There is no option "${key}". Did you mean "${meant}"?`, { code: "bad-argument" });
}

function checkOptions<Options extends object>(options: Options, checks: Readonly<Record<string, Check>>): Options {
  const checked: Record<string, unknown> = {};
  for (const key in checkType("The options", options, "object")) {
    const value = options[key];
    if (value === undefined || value === null) continue;
    const check = Object.hasOwn(checks, key) ? checks[key] : undefined;
    if (!check) refuseMisspelt(key, Object.keys(checks));
    checked[key] = check ? check(`The option "${key}"`, value) : value;
  }
  return checked as Options;
}

/** The options in their usual form: `machine: 48` becomes `machine: "48"`. */
export function checkOpenOptions(options: OpenOptions): OpenOptions {
  return checkOptions(options, OPEN_CHECKS as Record<string, Check>);
}

/** A bare signal is taken for `{ signal }`. */
export function checkStepOptions<Options extends StepOptions>(options: Options | undefined): Partial<Options> {
  if (options === undefined) return {};
  return checkOptions(
    options instanceof AbortSignal ? ({ signal: options } as unknown as Options) : options,
    STEP_CHECKS,
  );
}
