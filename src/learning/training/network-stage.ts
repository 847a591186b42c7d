import { join } from "../features/terms.js";
import { type Course, fitCourse } from "./fit.js";
import type { Outcome, Task } from "./learner.js";
import type { Judged } from "./measures.js";
import type { Unit } from "./objective.js";
import { NETWORK_STAGE, type Run, type Stage } from "./stage.js";
import { deal, type Team } from "./team.js";

/** Scores functions on all threads. With `firstStage`, it is by the part of the network that this stage trains. */
export async function judgeAll(
  team: Team<Task, Outcome>,
  indices: readonly number[],
  firstStage: boolean = false,
): Promise<Judged[]> {
  const hands = Array.from({ length: team.size }, (_, hand) => indices.filter((_, at) => at % team.size === hand));
  const outcomes = await team.run(hands.map((hand) => ({ kind: "judge", indices: hand, firstStage })));
  return indices.map((_, at) => outcomes[at % team.size].judged[Math.floor(at / team.size)]);
}

/** The graph network's course towards its detector's objective, with each step's batch split across the threads. */
export function networkCourse({ corpus, training, validation, settings, learner, team }: Run): Course<Unit> {
  const { store, objective } = learner;
  return {
    store,
    settings,
    decoupledDecay: objective.decoupledDecay,
    trains: (name) => objective.trains?.(name) ?? true,
    plan: objective.planner(corpus, training, settings),
    async learn(batch, seed) {
      const tasks = deal(batch, (unit) => learner.nodesIn(unit), team.size).map(
        (hand, thread): Task => ({ kind: "learn", units: hand, seed: join(seed, thread) }),
      );
      return (await team.learn(tasks)).reduce((sum, { loss }) => sum + loss, 0);
    },
    merit: async () => objective.merit(await judgeAll(team, validation, true)),
  };
}

export const networkStage: Stage = {
  name: NETWORK_STAGE,
  run: (run, hooks) => fitCourse(hooks, networkCourse(run)),
};
