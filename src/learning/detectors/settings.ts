import { UserError } from "../../base/errors.js";

export type SettingValue = number | string | boolean;

/** One table of these gives a detector its options, its config file's keys and the checks on its model files. */
export interface Setting<Value extends SettingValue = SettingValue> {
  readonly fallback: Value;
  readonly help: string;
  /** What a value must be, in words. */
  readonly expected: string;
  accepts(value: unknown): boolean;
}

export type Settings = Readonly<Record<string, SettingValue>>;
export type SettingTable<Values> = { readonly [Key in keyof Values]: Setting<Values[Key] & SettingValue> };

export function whole(fallback: number, least: number, most: number, help: string): Setting<number> {
  const accepts = (value: unknown): boolean => Number.isInteger(value) && real(0, least, most, help).accepts(value);
  return { fallback, help, expected: `a whole number from ${least} to ${most}`, accepts };
}

export function real(fallback: number, least: number, most: number, help: string): Setting<number> {
  const accepts = (value: unknown): boolean => typeof value === "number" && value >= least && value <= most;
  return { fallback, help, expected: `a number from ${least} to ${most}`, accepts };
}

export function oneOf<Choice extends string>(fallback: Choice, all: readonly Choice[], help: string): Setting<Choice> {
  return { fallback, help, expected: `one of ${all.join(", ")}`, accepts: (value) => all.includes(value as Choice) };
}

export function flag(fallback: boolean, help: string): Setting<boolean> {
  return { fallback, help, expected: "true or false", accepts: (value) => typeof value === "boolean" };
}

/** Every setting in the table's order, checked, with its default where none is given. */
export function resolveSettings<Values>(table: SettingTable<Values>, given: object, owner: string): Values {
  const settings: [string, Setting][] = Object.entries(table);
  const values = new Map<string, unknown>(Object.entries(given).filter(([, value]) => value !== undefined));
  const unknown = [...values.keys()].find((key) => !Object.hasOwn(table, key));
  if (unknown !== undefined) {
    throw new UserError(`${owner} has no setting "${unknown}"; it has ${Object.keys(table).join(", ")}`);
  }
  const resolved = settings.map(([key, { fallback, accepts, expected }]) => {
    const value = values.has(key) ? values.get(key) : fallback;
    if (!accepts(value)) throw new UserError(`"${key}" must be ${expected}, not ${JSON.stringify(value)}`);
    return [key, value];
  });
  return Object.fromEntries(resolved) as Values;
}

/** The stored values that are not the wanted ones. A setting that is newer than the file counts as its default. */
export function changedSettings(
  table: SettingTable<Settings>,
  stored: Settings,
  wanted: Settings,
): [string, SettingValue][] {
  return Object.entries(table)
    .map(([key, { fallback }]): [string, SettingValue] => [key, stored[key] ?? fallback])
    .filter(([key, value]) => value !== wanted[key]);
}

/** What every detector's training takes. */
export type TrainingSettings = {
  readonly epochs: number;
  readonly patience: number;
  readonly batch: number;
  readonly rate: number;
  readonly rateDecay: number;
  readonly weightDecay: number;
  readonly clipNorm: number;
  readonly maxNodes: number;
  readonly minCount: number;
  readonly vocabulary: number;
  readonly seed: number;
};

export function trainingSettings(defaults: Partial<TrainingSettings>): SettingTable<TrainingSettings> {
  return {
    epochs: whole(defaults.epochs ?? 100, 1, 100_000, "the most passes over the training split"),
    patience: whole(defaults.patience ?? 10, 1, 100_000, "stop after this many epochs with no gain on validation"),
    batch: whole(defaults.batch ?? 32, 1, 100_000, "examples in each step"),
    rate: real(defaults.rate ?? 1e-3, 1e-9, 10, "Adam's learning rate"),
    rateDecay: real(defaults.rateDecay ?? 1, 0.01, 1, "multiplies the rate after each epoch"),
    weightDecay: real(defaults.weightDecay ?? 0, 0, 100, "the weights' decay"),
    clipNorm: real(defaults.clipNorm ?? 0, 0, 1e6, "the largest norm of a step's gradient, or 0 for no limit"),
    maxNodes: whole(defaults.maxNodes ?? 500, 1, 100_000, "leave functions with more nodes out of training"),
    minCount: whole(defaults.minCount ?? 3, 1, 1e6, "keep the terms that at least this many training groups use"),
    vocabulary: whole(defaults.vocabulary ?? 20_000, 1, 1e6, "the most terms to keep"),
    seed: whole(defaults.seed ?? 1, 0, 2 ** 31 - 1, "decides the first weights, the order of examples and dropout"),
  };
}
