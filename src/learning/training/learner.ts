import { Random } from "../../base/random.js";
import type { Network } from "../detectors/detector.js";
import { assessEncoded } from "../detectors/inference.js";
import { detectorNamed } from "../detectors/registry.js";
import type { TrainingSettings } from "../detectors/settings.js";
import { batchOf, runsOf } from "../features/batch.js";
import { Vocabulary } from "../features/vocabulary.js";
import { backendOn, type DeviceOptions, Engine, ParameterStore } from "../tensor/index.js";
import type { Corpus } from "./corpus/corpus.js";
import type { Prediction } from "./measures.js";
import type { Objective, Unit } from "./objective.js";
import { objectiveFor } from "./objectives.js";
import { predict } from "./predict.js";
import type { Replica } from "./replicas.js";

/** All that a thread needs to build its copy of the network. */
export interface LearnerSetup extends DeviceOptions {
  readonly detector: string;
  readonly settings: TrainingSettings;
  readonly terms: Int32Array;
  readonly corpusPaths: readonly string[];
}

export type Task =
  | { readonly kind: "learn"; readonly units: readonly Unit[]; readonly seed: number }
  | { readonly kind: "predict"; readonly indices: readonly number[]; readonly firstStage: boolean };

export interface Outcome {
  readonly loss: number;
  readonly judged: readonly Prediction[];
}

/** A step's units go through the network in parts of this size, which bounds the tape's memory. */
const NODES_PER_PASS = 1024;

export class Learner implements Replica<Task, Outcome> {
  private constructor(
    readonly store: ParameterStore,
    readonly network: Network,
    readonly objective: Objective,
    private readonly settings: TrainingSettings,
    private readonly corpus: Corpus,
  ) {}

  static async create({ detector: name, settings, terms, device }: LearnerSetup, corpus: Corpus): Promise<Learner> {
    const detector = await detectorNamed(name);
    const store = new ParameterStore(new Engine({ backend: await backendOn(device) }), { seed: settings.seed });
    const network = detector.build(store, settings, new Vocabulary(terms));
    return new Learner(store, network, objectiveFor(name), settings, corpus);
  }

  run(task: Task): Outcome {
    const { engine } = this.store;
    if (task.kind === "learn") {
      const most = engine.nodesPerPass(NODES_PER_PASS);
      const loss = engine.withPasses(most, (nodes) => {
        // A try that ran out of memory may have left some.
        if (nodes < most) this.store.zeroGradients();
        return this.learn(task.units, nodes, new Random(task.seed));
      });
      return { loss, judged: [] };
    }
    const network = (task.firstStage && this.network.firstStage) || this.network;
    return { loss: 0, judged: predict(this.corpus, task.indices, (all) => assessEncoded(engine, network, all)) };
  }

  nodesIn(unit: Unit): number {
    return unit.reduce((sum, index) => sum + this.corpus.entries[index].nodes, 0);
  }

  private learn(all: readonly Unit[], nodesPerPass: number, random: Random): number {
    const { store, corpus } = this;
    const network = this.network.firstStage ?? this.network;
    let total = 0;
    for (const units of runsOf(all, (unit) => this.nodesIn(unit), nodesPerPass)) {
      const indices = units.flat();
      const entries = indices.map((index) => corpus.entries[index]);
      const examples = indices.map((index) => corpus.example(index));
      const batch = batchOf(examples.map(({ encoded }) => encoded));
      store.engine.record({ train: store, random }, (tape) => {
        const output = network.forward(batch, network.embed(batch));
        const loss = this.objective.loss({ units, entries, examples, batch, output }, this.settings);
        tape.backward(loss);
        total += loss.item();
      });
    }
    return total;
  }
}
