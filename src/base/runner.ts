import { runJob } from "./pool.js";

export interface Progress {
  readonly stage: string;
  /** In this run, without what an earlier one finished. */
  readonly done: number;
  readonly total?: number;
  /** What the calling thread is at. */
  readonly detail?: string;
}

/** One stage of a long job, whose tasks each take long enough to repay a thread. */
export interface StageOfTasks<Task, Context, Outcome> {
  readonly name: string;
  readonly tasks: readonly Task[];
  readonly context: Context;
  /** The path of a built module that serves the same work. */
  readonly worker: string;
  readonly threads: number;
  /** Makes the calling thread's work, which may `say` what it is at. */
  readonly start: (say: (detail: string) => void) => (tasks: readonly Task[]) => Promise<Outcome[]>;
  /** Whether a task must stay on the calling thread. */
  readonly isLocal: (task: Task) => boolean;
  readonly onOutcome?: (task: Task, outcome: Outcome) => void;
  readonly onProgress: (progress: Progress) => void;
  readonly onCrash: (task: Task, reason: string) => void;
}

/** Hands out a stage's tasks one at a time, the local ones first. */
export async function runTasks<Task, Context, Outcome>(stage: StageOfTasks<Task, Context, Outcome>): Promise<void> {
  const { name, tasks, context, worker, onCrash } = stage;
  let done = 0;
  const report = (detail?: string): void => stage.onProgress({ stage: name, done, total: tasks.length, detail });
  const work = stage.start(report);
  for (const local of [true, false]) {
    await runJob<Task, Context, Outcome>({
      // The calling thread starts from the end.
      items: tasks.filter((task) => stage.isLocal(task) === local).reverse(),
      context,
      work,
      worker,
      threads: local ? 1 : stage.threads,
      sizeOf: () => 1,
      chunkSize: 1,
      sizePerThread: 1,
      onResult(task, outcome) {
        stage.onOutcome?.(task, outcome);
        done++;
        report();
      },
      onCrash,
    });
  }
}
