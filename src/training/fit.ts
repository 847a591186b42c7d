import { UserError } from "../base/errors.js";
import { Random } from "../base/random.js";
import type { TrainingSettings } from "../detectors/settings.js";
import { join } from "../features/terms.js";
import { Adam } from "../tensor/index.js";
import type { Checkpoint, EpochRecord } from "./checkpoint.js";
import type { Learner, Outcome, Task } from "./learner.js";
import type { Judged } from "./measures.js";
import type { Unit } from "./objective.js";
import { deal, type Team } from "./team.js";

export interface FitEvents {
  /** Called after each step, with the steps done in this epoch and their total. */
  readonly onStep?: (epoch: number, done: number, total: number) => void;
  readonly onEpoch?: (record: EpochRecord) => void;
}

export interface Fit extends FitEvents {
  readonly learner: Learner;
  readonly team: Team<Task, Outcome>;
  readonly settings: TrainingSettings;
  readonly plan: (random: Random) => Unit[];
  readonly validation: readonly number[];
  readonly resumed: Checkpoint | undefined;
  readonly save: (checkpoint: Checkpoint) => Promise<void>;
}

const CHECKPOINT_MILLISECONDS = 60_000;

/** The first of the epochs with the highest merit. */
export function bestOf(history: readonly EpochRecord[]): EpochRecord {
  return history.reduce((best, record) => (record.merit > best.merit ? record : best));
}

export async function judgeAll(team: Team<Task, Outcome>, indices: readonly number[]): Promise<Judged[]> {
  const hands = Array.from({ length: team.size }, (_, hand) => indices.filter((_, at) => at % team.size === hand));
  const outcomes = await team.run(hands.map((hand) => ({ kind: "judge", indices: hand })));
  return indices.map((_, at) => outcomes[at % team.size].judged[Math.floor(at / team.size)]);
}

/**
 * Trains until the validation split stops improving, and leaves the best epoch's weights in the learner. All
 * randomness comes from the seed, the epoch and the step, so a resumed run ends exactly as an unbroken one.
 */
export async function fitNetwork(run: Fit): Promise<readonly EpochRecord[]> {
  const { learner, team, settings, resumed } = run;
  const { store, objective } = learner;
  const { rate, weightDecay, clipNorm } = settings;
  const adam = new Adam(store, {
    rate,
    weightDecay,
    decoupled: objective.decoupledDecay,
    clipNorm: clipNorm || undefined,
  });
  const history = [...(resumed?.history ?? [])];
  let { step, loss, best } = resumed ?? { step: 0, loss: 0, best: store.values.slice() };
  if (resumed) {
    adam.restore(resumed.adam);
    store.values.set(resumed.values);
  }
  let savedAt = performance.now();
  async function save(): Promise<void> {
    await run.save({ history, step, loss, best, values: store.values.slice(), adam: adam.save() });
    savedAt = performance.now();
  }
  const isStale = (): boolean => history.length > 0 && history.length - bestOf(history).epoch >= settings.patience;

  while (history.length < settings.epochs && !isStale()) {
    const epoch = history.length + 1;
    const seed = join(settings.seed, epoch);
    const units = run.plan(new Random(seed));
    const steps = Math.ceil(units.length / settings.batch);
    adam.rate = rate * settings.rateDecay ** (epoch - 1);
    while (step < steps) {
      const batch = units.slice(step * settings.batch, (step + 1) * settings.batch);
      const tasks = deal(batch, (unit) => learner.nodesIn(unit), team.size).map(
        (hand, thread): Task => ({ kind: "learn", units: hand, seed: join(join(seed, step), thread) }),
      );
      for (const outcome of await team.learn(tasks)) loss += outcome.loss;
      if (!Number.isFinite(adam.step(1 / batch.length) + loss)) {
        throw new UserError(`training diverged in epoch ${epoch}; lower the rate or set a clipNorm`);
      }
      step++;
      run.onStep?.(epoch, step, steps);
      if (performance.now() - savedAt > CHECKPOINT_MILLISECONDS) await save();
    }
    const merit = objective.merit(await judgeAll(team, run.validation));
    const record = { epoch, loss: loss / units.length, merit: merit ?? -loss / units.length };
    history.push(record);
    if (bestOf(history) === record) best = store.values.slice();
    [step, loss] = [0, 0];
    await save();
    run.onEpoch?.(record);
  }
  store.values.set(best);
  return history;
}
