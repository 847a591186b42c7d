import { UserError } from "../../base/errors.js";
import { packagePath } from "../../base/package.js";
import { type Progress, runTasks } from "../../base/runner.js";
import { DETECTOR_NAMES } from "../../learning/detectors/registry.js";
import type { Explainer } from "../../learning/explainers/explainer.js";
import { type Outcome, type Task, type TaskContext, TaskExecutor } from "./tasks.js";

export type RunTasks = <Kind extends Task>(
  stage: string,
  tasks: readonly Kind[],
  onOutcome?: (task: Kind, outcome: Outcome) => void,
) => Promise<void>;

/** Spreads tasks over threads. Those that need a user's own code or the GPU stay on the calling one, which has it. */
export function taskRunner(
  context: TaskContext,
  ownExplainers: readonly Explainer[],
  jobs: number,
  onProgress: (progress: Progress) => void,
): RunTasks {
  const isLocal = (task: Task): boolean =>
    context.device === "gpu" ||
    !DETECTOR_NAMES.includes(task.detector) ||
    (task.kind === "explain" && ownExplainers.some(({ name }) => name === task.requests[0].explainer));

  return (name, tasks, onOutcome) =>
    runTasks({
      name,
      tasks,
      context,
      worker: packagePath("dist", "study.worker.js"),
      threads: jobs,
      start(say) {
        const executor = new TaskExecutor(context, ownExplainers, say);
        return (some) => executor.executeAll(some);
      },
      isLocal,
      onOutcome,
      onProgress,
      onCrash(task, reason) {
        throw new UserError(`a thread crashed while ${name} for ${task.detector}: ${reason}`);
      },
    });
}
