import type { TrainingSettings } from "../detectors/settings.js";
import type { Vocabulary } from "../features/vocabulary.js";
import type { Checkpoint, EpochRecord, Progress } from "./checkpoint.js";
import type { Corpus } from "./corpus/corpus.js";
import type { Learner, Outcome, Task } from "./learner.js";
import type { ReplicaGroup } from "./replicas.js";

/** What all the stages of one run work on. Each leaves its result in the learner's weights. */
export interface Run<Values extends TrainingSettings = TrainingSettings> {
  readonly corpus: Corpus;
  readonly training: readonly number[];
  readonly validation: readonly number[];
  readonly vocabulary: Vocabulary;
  readonly settings: Values;
  readonly learner: Learner;
  readonly replicas: ReplicaGroup<Task, Outcome>;
  /** Whether a batch is split by its size, and not by the number of threads. */
  readonly fixedSplit?: boolean;
}

/** How a stage resumes, saves and reports. */
export interface StageHooks {
  readonly resumed: Progress | undefined;
  save(progress: Progress): Promise<void>;
  onStep(epoch: number, done: number, total: number): void;
  onEpoch(record: EpochRecord): void;
}

export interface Stage<Values extends TrainingSettings = TrainingSettings> {
  readonly name: string;
  /** Returns its epochs. A stage that resumes must restore, from what it saved, the work of all stages before it. */
  run(run: Run<Values>, hooks: StageHooks): Promise<readonly EpochRecord[]>;
}

export interface StageEvents {
  /** Called after each step, with the steps done in this epoch and their total. */
  readonly onStep?: (epoch: number, done: number, total: number, stage: string) => void;
  readonly onEpoch?: (record: EpochRecord, stage: string) => void;
}

/** The stage that every detector has. */
export const NETWORK_STAGE: string = "network";

/** Runs the stages in order, from the one that a checkpoint was made in. Returns each one's epochs by its name. */
export async function runStages(
  stages: readonly Stage[],
  run: Run,
  options: StageEvents & { resumed: Checkpoint | undefined; save: (checkpoint: Checkpoint) => Promise<void> },
): Promise<Readonly<Record<string, readonly EpochRecord[]>>> {
  const { resumed } = options;
  const finished = { ...resumed?.finished };
  for (const stage of stages.filter(({ name }) => !(name in finished))) {
    const { name } = stage;
    finished[name] = await stage.run(run, {
      resumed: resumed?.stage === name ? resumed : undefined,
      save: (progress) => options.save({ ...progress, stage: name, finished }),
      onStep: (epoch, done, total) => options.onStep?.(epoch, done, total, name),
      onEpoch: (record) => options.onEpoch?.(record, name),
    });
  }
  return finished;
}
