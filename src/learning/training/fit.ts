import { UserError } from "../../base/errors.js";
import { Random } from "../../base/random.js";
import type { TrainingSettings } from "../detectors/settings.js";
import { join } from "../features/terms.js";
import { Adam, type AdamOptions, type ParameterStore } from "../tensor/index.js";
import type { EpochRecord } from "./checkpoint.js";
import type { StageHooks } from "./stage.js";

/** Something to learn by gradient steps on batches of items. */
export interface FitProblem<Item> {
  readonly store: ParameterStore;
  readonly settings: TrainingSettings;
  readonly decoupledDecay: boolean;
  /** Whether steps change a parameter. Those that they change must be neighbours in the store. */
  trains(name: string): boolean;
  /** Draws an epoch's items in order. */
  plan(random: Random): Item[];
  /** Adds a batch's gradients to the store's, and returns its loss. */
  learn(batch: readonly Item[], seed: number): number | Promise<number>;
  /** The figure on the validation split. Higher is better. */
  merit(): number | undefined | Promise<number | undefined>;
}

const CHECKPOINT_MILLISECONDS = 60_000;

/** The first of the epochs with the highest merit. */
export function bestOf(history: readonly EpochRecord[]): EpochRecord {
  return history.reduce((best, record) => (record.merit > best.merit ? record : best));
}

/**
 * Trains until the validation split stops improving, and leaves the best epoch's weights in the store. All
 * randomness comes from the seed, the epoch and the step, so a resumed run ends exactly as an unbroken one.
 */
export async function fitProblem<Item>(hooks: StageHooks, problem: FitProblem<Item>): Promise<readonly EpochRecord[]> {
  const { store, settings } = problem;
  const { resumed } = hooks;
  const { rate, weightDecay, clipNorm } = settings;
  const adam = new Adam(store, {
    part: trainedPartOf(problem),
    rate,
    weightDecay,
    decoupled: problem.decoupledDecay,
    clipNorm: clipNorm || undefined,
  });
  const history = [...(resumed?.history ?? [])];
  let { step, loss } = resumed ?? { step: 0, loss: 0 };
  let best = resumed?.best ?? store.values.slice();
  if (resumed?.adam) adam.restore(resumed.adam);
  if (resumed) store.values.set(resumed.values);
  let savedAt = performance.now();
  async function save(): Promise<void> {
    await hooks.save({ history, step, loss, best, values: store.values.slice(), adam: adam.save() });
    savedAt = performance.now();
  }
  const isStale = (): boolean => history.length > 0 && history.length - bestOf(history).epoch >= settings.patience;

  while (history.length < settings.epochs && !isStale()) {
    const epoch = history.length + 1;
    const seed = join(settings.seed, epoch);
    const items = problem.plan(new Random(seed));
    const steps = Math.ceil(items.length / settings.batch);
    adam.rate = rate * settings.rateDecay ** (epoch - 1);
    while (step < steps) {
      const batch = items.slice(step * settings.batch, (step + 1) * settings.batch);
      loss += await problem.learn(batch, join(seed, step));
      if (!Number.isFinite(adam.step(1 / batch.length) + loss)) {
        throw new UserError(`training diverged in epoch ${epoch}; lower the rate or set a clipNorm`);
      }
      step++;
      hooks.onStep(epoch, step, steps);
      if (performance.now() - savedAt > CHECKPOINT_MILLISECONDS) await save();
    }
    const record = { epoch, loss: loss / items.length, merit: (await problem.merit()) ?? -loss / items.length };
    history.push(record);
    if (bestOf(history) === record) best = store.values.slice();
    [step, loss] = [0, 0];
    await save();
    hooks.onEpoch(record);
  }
  store.values.set(best);
  return history;
}

/** The optimiser sees only this stretch of the store, so that not even weight decay touches the rest. */
function trainedPartOf({ store, trains }: Pick<FitProblem<unknown>, "store" | "trains">): AdamOptions["part"] {
  const all = [...store.parameters.values()];
  const [first, last] = [all.findIndex(({ name }) => trains(name)), all.findLastIndex(({ name }) => trains(name))];
  const placeOf = (at: number): number => (at < all.length ? (all[at].address - store.address) / 4 : store.size);
  return { start: placeOf(first), end: placeOf(last + 1) };
}
