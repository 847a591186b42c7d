import { UserError } from "../../../base/errors.js";
import { Random } from "../../../base/random.js";
import { JUDGE } from "../../detectors/judging.js";
import type { NetworkModel } from "../../detectors/model.js";
import { runsOf } from "../../features/batch.js";
import type { Encoded } from "../../features/encoded.js";
import { Adam, binaryCrossEntropy, logistic, ParameterStore, type Tensor } from "../../tensor/index.js";
import { type Embedded, embed, featuresOf, nodesPerPass, splitByEdges } from "../embedded.js";
import { penaltySlope } from "../masks.js";
import { type ExplainerOptions, type PgTrainingSettings, settingsOf } from "../settings.js";
import { EdgeScorer } from "./edge-scorer.js";
import type { PgWeights } from "./weights.js";

export interface PgTrainingOptions extends ExplainerOptions {
  /** `loss` is the mean cross-entropy of the masked functions. */
  onEpoch?(epoch: number, epochs: number, loss: number): void;
}

/** An edge moves the judge's logit so little that whole penalties would drown it, and rank its best edges last. */
const JUDGE_PENALTY = 0.01;

/** What the frozen model makes of some functions. */
interface Run extends Embedded {
  readonly width: number;
  readonly states: Float32Array;
  readonly targets: Float32Array;
}

/** Trains a PGExplainer for one model. Give it vulnerable functions of the training split, as the model encodes them. */
export function trainPgExplainer(
  model: NetworkModel,
  functions: readonly Encoded[],
  options: PgTrainingOptions = {},
): PgWeights {
  const settings = settingsOf("pgexplainer", options);
  const most = Math.min(settings.batchNodes, nodesPerPass(model));
  return model.engine.withPasses(most, (nodes) => trainInPasses(model, functions, nodes, settings, options));
}

function trainInPasses(
  model: NetworkModel,
  functions: readonly Encoded[],
  nodes: number,
  settings: PgTrainingSettings,
  { seed = 0, onEpoch }: PgTrainingOptions,
): PgWeights {
  const { engine } = model;
  const { epochs, rate, batchNodes, firstTemperature, lastTemperature } = settings;
  const random = new Random(seed);
  const usable = random.shuffle(functions.filter(({ from }) => from.length > 0));
  if (usable.length === 0) throw new UserError("PGExplainer needs a function with an edge to train on");
  const runs = runsOf(usable, ({ statementOf }) => statementOf.length, nodes).map((run) =>
    observe(model, run, settings),
  );
  return engine.scope(() => {
    const store = new ParameterStore(engine, { seed });
    const scorer = new EdgeScorer(store, runs[0].width);
    const adam = new Adam(store, { rate });
    for (let epoch = 0; epoch < epochs; epoch++) {
      const temperature = firstTemperature * (lastTemperature / firstTemperature) ** (epoch / epochs);
      let loss = 0;
      for (const update of runsOf(random.shuffle(runs), ({ batch }) => batch.nodes, Math.min(batchNodes, 2 ** 53))) {
        for (const run of update) {
          engine.record({ train: store }, (tape) => {
            const logits = scorer.apply(engine.tensor(run.batch.nodes, run.width, run.states), run.batch);
            const sampled = sampleMask(model, run, logits, temperature, random, settings);
            loss += sampled.loss;
            tape.backward(logits, sampled.slopes);
          });
        }
        adam.step(1 / update.reduce((count, { targets }) => count + targets.length, 0));
      }
      onEpoch?.(epoch + 1, epochs, loss / usable.length);
    }
    const training = { ...settings, seed, functions: usable.length };
    return { description: { model: model.hash, training }, tensors: store.save() };
  });
}

function observe(model: NetworkModel, functions: readonly Encoded[], { target }: PgTrainingSettings): Run {
  const { engine, network } = model;
  const embedded = embed(model, functions);
  return engine.scope(() => {
    const { states, logits } = network.forward(embedded.batch, featuresOf(engine, embedded));
    const targets = logits.peek().map((logit) => Number(target === "vulnerable" || logit >= 0));
    return { ...embedded, width: states.columns, states: states.read(), targets };
  });
}

/** Draws a mask from the concrete distribution, and finds the whole loss's slope in each edge's logit. */
function sampleMask(
  { engine, network, name }: NetworkModel,
  run: Run,
  logits: Tensor,
  temperature: number,
  random: Random,
  settings: PgTrainingSettings,
): { loss: number; slopes: Float32Array } {
  const values = logits.peek().map((logit) => {
    const noise = random.next();
    return logistic((logit + Math.log(noise / (1 - noise))) / temperature);
  });
  const { loss, slopes } = engine.record({}, (tape) => {
    const mask = tape.watch(engine.tensor(values.length, 1, values));
    const entropy = binaryCrossEntropy(network.forward(run.batch, featuresOf(engine, run), mask).logits, run.targets);
    if (tape.wants(entropy)) tape.backward(entropy);
    return { loss: entropy.item(), slopes: tape.gradient(mask) };
  });
  const scale = name === JUDGE ? JUDGE_PENALTY : 1;
  const masks = splitByEdges(values, run.batch);
  for (const [index, own] of splitByEdges(slopes, run.batch).entries()) {
    const isOver = masks[index].reduce((sum, value) => sum + value, 0) > settings.budget * own.length;
    const weights = { size: isOver ? scale * settings.size : 0, entropy: scale * settings.entropy };
    for (let edge = 0; edge < own.length; edge++) {
      const value = masks[index][edge];
      // Kept off 0 and 1, where entropy has no slope.
      const inner = 0.99 * value + 0.005;
      const penalty = penaltySlope(weights, 0.99 * Math.log(inner / (1 - inner)), own.length);
      own[edge] = ((own[edge] + penalty) * value * (1 - value)) / temperature;
    }
  }
  return { loss, slopes };
}
