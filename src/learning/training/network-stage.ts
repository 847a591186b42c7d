import { join } from "../features/terms.js";
import { type FitProblem, fitProblem } from "./fit.js";
import type { Outcome, Task } from "./learner.js";
import type { Prediction } from "./measures.js";
import type { Unit } from "./objective.js";
import { deal, type ReplicaGroup } from "./replicas.js";
import { NETWORK_STAGE, type Run, type Stage } from "./stage.js";

/** With a fixed split, a batch has a part for each so many nodes, up to this many parts. */
const NODES_PER_PART = 128;
export const MOST_PARTS: number = 8;

/** Scores functions on all threads. With `firstStage`, it is by the part of the network that this stage trains. */
export async function predictAll(
  replicas: ReplicaGroup<Task, Outcome>,
  indices: readonly number[],
  firstStage: boolean = false,
): Promise<Prediction[]> {
  const hands = Array.from({ length: replicas.size }, (_, hand) =>
    indices.filter((_, at) => at % replicas.size === hand),
  );
  const outcomes = await replicas.run(hands.map((hand) => ({ kind: "predict", indices: hand, firstStage })));
  return indices.map((_, at) => outcomes[at % replicas.size].judged[Math.floor(at / replicas.size)]);
}

/** Fits the graph network to its detector's objective, with each step's batch split across the threads. */
export function networkProblem(run: Run): FitProblem<Unit> {
  const { corpus, training, validation, settings, learner, replicas, fixedSplit } = run;
  const { store, objective } = learner;
  return {
    store,
    settings,
    decoupledDecay: objective.decoupledDecay,
    trains: (name) => objective.trains?.(name) ?? true,
    plan: objective.planner(corpus, training, settings),
    async learn(batch, seed) {
      const bySize = Math.ceil(learner.nodesIn(batch.flat()) / NODES_PER_PART);
      const parts = fixedSplit ? Math.min(MOST_PARTS, bySize) : replicas.size;
      const tasks = deal(batch, (unit) => learner.nodesIn(unit), parts).map(
        (hand, part): Task => ({ kind: "learn", units: hand, seed: join(seed, part) }),
      );
      return (await replicas.learn(tasks)).reduce((sum, { loss }) => sum + loss, 0);
    },
    merit: async () => objective.merit(await predictAll(replicas, validation, true)),
  };
}

export const networkStage: Stage = {
  name: NETWORK_STAGE,
  run: (run, hooks) => fitProblem(hooks, networkProblem(run)),
};
