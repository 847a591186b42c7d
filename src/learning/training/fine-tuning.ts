import { UserError } from "../../base/errors.js";
import { loadModel } from "../detectors/model.js";
import { type ModelFile, readModel } from "../detectors/model-file.js";
import type { Settings } from "../detectors/settings.js";
import type { Corpus } from "./corpus/corpus.js";
import { fitProblem } from "./fit.js";
import { networkProblem } from "./network-stage.js";
import { NETWORK_STAGE, type Run, type Stage } from "./stage.js";

/** The model that a run starts from. */
export interface Base extends ModelFile {
  readonly checksum: string;
}

/** Small steps, and small batches so that tens of fixes still make several steps in an epoch. */
const GENTLE: Settings = { epochs: 8, patience: 8, batch: 8, rate: 5e-4, rateDecay: 0.9, weightDecay: 0 };
/** The weights and the vocabulary were made for these. */
const INHERITED = ["width", "steps", "facts", "vocabulary", "minCount"];
/** With fewer, the validation split picks an epoch by chance. */
export const FEWEST_VALIDATION_FLAWS: number = 20;

export async function readBase(nameOrPath: string, detector: string | undefined): Promise<Base> {
  // Loading it checks its features and its weights' shapes before any graph is built.
  const { name } = await loadModel(nameOrPath);
  if (name !== "lens") throw new UserError(`only a lens model can be fine-tuned, and ${nameOrPath} is a ${name} model`);
  if (detector !== undefined && detector !== name) {
    throw new UserError(`${nameOrPath} is a lens model, so a ${detector} model cannot start from it`);
  }
  return readModel(nameOrPath);
}

/** The base's settings, under gentler defaults, under those given. */
export function tuningSettings({ description: { settings } }: Base, given: Partial<Settings>): Partial<Settings> {
  const chosen = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  const fixed = INHERITED.find((key) => key in chosen && chosen[key] !== settings[key]);
  if (fixed) throw new UserError(`fine-tuning cannot change "${fixed}", which is ${settings[fixed]} in that model`);
  if (chosen.weightDecay) throw new UserError('fine-tuning takes no "weightDecay", which would erase what it keeps');
  return { ...settings, ...GENTLE, ...chosen };
}

export function canPickEpoch(corpus: Corpus, validation: readonly number[]): boolean {
  return validation.filter((index) => corpus.entries[index].label === 1).length >= FEWEST_VALIDATION_FLAWS;
}

/**
 * Trains what scores statements, and leaves every hazard's score as it was. A team's history has few traced flaws and
 * none of most kinds, so it could only teach the model to forget them.
 */
export const tuningStage: Stage = {
  name: NETWORK_STAGE,
  run(run, hooks) {
    const problem = networkProblem(run);
    const held = hazardGradients(run);
    return fitProblem(hooks, {
      ...problem,
      async learn(batch, seed) {
        const loss = await problem.learn(batch, seed);
        // Without weight decay, Adam never moves a weight that has had no gradient.
        const { gradients } = run.learner.store;
        for (const [start, end] of held) gradients.fill(0, start, end);
        return loss;
      },
      merit: canPickEpoch(run.corpus, run.validation) ? problem.merit : () => undefined,
    });
  },
};

/**
 * Where the store has the gradients of the hazards' head, and of each row of terms that a hazard in the data reads.
 * Places, since on a GPU a view lasts only until the next step.
 */
function hazardGradients({ corpus, training, vocabulary, learner: { store } }: Run): [start: number, end: number][] {
  const [table, head] = ["terms.table", "hazard.weight"].map((name) => {
    const parameter = store.parameters.get(name);
    if (!parameter) throw new Error(`lens has no parameter named ${name}`);
    return store.gradientOf(parameter);
  });
  const rows = new Set<number>();
  for (const index of training) {
    const { terms, keptFrom = terms.length } = corpus.example(index).encoded;
    for (const term of terms.subarray(keptFrom)) rows.add(vocabulary.idOf(term));
  }
  const width = table.columns;
  const views = [head.view(), ...Array.from(rows, (row) => table.view().subarray(row * width, (row + 1) * width))];
  const { byteOffset: origin } = store.gradients;
  return views.map(({ byteOffset, length }) => {
    const start = (byteOffset - origin) / Float32Array.BYTES_PER_ELEMENT;
    return [start, start + length];
  });
}
