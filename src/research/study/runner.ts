import { UserError } from "../../base/errors.js";
import { packagePath } from "../../base/package.js";
import { runJob } from "../../base/pool.js";
import type { Progress } from "../../base/runner.js";
import { DETECTOR_NAMES } from "../../learning/detectors/registry.js";
import type { Explainer } from "../../learning/explainers/explainer.js";
import { type Outcome, Performer, type Task, type TaskContext } from "./tasks.js";

export type RunTasks = <Kind extends Task>(
  stage: string,
  tasks: readonly Kind[],
  onOutcome?: (task: Kind, outcome: Outcome) => void,
) => Promise<void>;

/** Spreads tasks over threads. Those that need a user's own code stay on the calling one, where that code lives. */
export function taskRunner(
  context: TaskContext,
  ownExplainers: readonly Explainer[],
  jobs: number,
  onProgress: (progress: Progress) => void,
): RunTasks {
  const isLocal = (task: Task): boolean =>
    !DETECTOR_NAMES.includes(task.detector) ||
    (task.kind === "explain" && ownExplainers.some(({ name }) => name === task.requests[0].explainer));

  return async (stage, tasks, onOutcome) => {
    let done = 0;
    const report = (detail?: string): void => onProgress({ stage, done, total: tasks.length, detail });
    const performer = new Performer(context, ownExplainers, report);
    for (const local of [true, false]) {
      await runJob({
        // The calling thread starts from the end.
        items: tasks.filter((task) => isLocal(task) === local).reverse(),
        context,
        work: (some) => performer.performAll(some),
        worker: packagePath("dist", "study.worker.js"),
        threads: local ? 1 : jobs,
        sizeOf: () => 1,
        chunkSize: 1,
        sizePerThread: 1,
        onResult(task, outcome: Outcome) {
          onOutcome?.(task, outcome);
          done++;
          report();
        },
        onCrash(task, reason) {
          throw new UserError(`a thread crashed while ${stage} for ${task.detector}: ${reason}`);
        },
      });
    }
  };
}
