import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { writeAtomically } from "../../base/atomic.js";
import { UserError } from "../../base/errors.js";
import { changedSettings, type Settings, type SettingTable } from "../detectors/settings.js";
import { encodeWeights, type FileKind, readWeights } from "../detectors/weights-file.js";
import type { AdamState } from "../tensor/index.js";

const CHECKPOINT: FileKind = { name: "checkpoint", version: 1 };

/** What a checkpoint must share with the run that resumes it. */
export interface RunIdentity {
  readonly detector: string;
  readonly features: string;
  readonly data: readonly string[];
  readonly settings: Settings;
  /** A hash of the vocabulary. */
  readonly vocabulary: string;
  /** The hash of the model that is being fine-tuned. */
  readonly base?: string;
}

export interface EpochRecord {
  readonly epoch: number;
  /** The mean over the epoch's examples. */
  readonly loss: number;
  /** The figure on the validation split that picks the best epoch. */
  readonly merit: number;
}

/** A stage between two steps. */
export interface Progress {
  /** The finished epochs. */
  readonly history: readonly EpochRecord[];
  /** The steps done in the next epoch, and the sum of their losses. */
  readonly step: number;
  readonly loss: number;
  /** The network's weights or, while word vectors are trained, their trainer's state. */
  readonly values: Float32Array;
  /** The weights after the best epoch. */
  readonly best?: Float32Array;
  readonly adam?: AdamState;
}

export interface Checkpoint extends Progress {
  readonly stage: string;
  /** The epochs of each stage before it. */
  readonly finished: Readonly<Record<string, readonly EpochRecord[]>>;
}

export interface CheckpointFile {
  readonly identity: RunIdentity;
  /** The vocabulary, packed as in a model. A file without it resumes only where the data gives the same terms again. */
  readonly terms?: string;
  readonly checkpoint: Checkpoint;
}

interface Description extends Omit<Checkpoint, "values" | "best" | "adam">, Omit<CheckpointFile, "checkpoint"> {
  readonly steps?: number;
  readonly rate?: number;
}

export async function writeCheckpoint(path: string, { checkpoint, ...run }: CheckpointFile): Promise<void> {
  const { values, best, adam, ...position } = checkpoint;
  const arrays = Object.entries({ values, best, means: adam?.means, squares: adam?.squares });
  const tensors = new Map(arrays.flatMap(([name, data]) => (data ? [[name, { shape: [data.length], data }]] : [])));
  const description: Description = { ...run, ...position, steps: adam?.steps, rate: adam?.rate };
  await writeAtomically(path, encodeWeights(CHECKPOINT, { description, tensors }));
}

/** Undefined when there is none. */
export function readCheckpoint(path: string): CheckpointFile | undefined {
  if (!existsSync(path)) return undefined;
  const file = readWeights(CHECKPOINT, path);
  const { identity, terms, steps = 0, rate = 0, ...position } = file.description as Description;
  const [values, best, means, squares] = ["values", "best", "means", "squares"].map(
    (name) => file.tensors.get(name)?.data ?? new Float32Array(0),
  );
  return { identity, terms, checkpoint: { ...position, values, best, adam: { steps, rate, means, squares } } };
}

/** Refuses the checkpoint of another run, and leaves it as it is. */
export function checkSameRun(
  path: string,
  stored: RunIdentity,
  wanted: RunIdentity,
  table: SettingTable<Settings>,
): void {
  const difference = differenceOf(stored, wanted, table);
  if (difference) throw new UserError(`${path} was made with ${difference}; delete it to start again`);
}

function differenceOf(stored: RunIdentity, wanted: RunIdentity, table: SettingTable<Settings>): string | undefined {
  if (stored.detector !== wanted.detector) return `another detector (${stored.detector})`;
  if (stored.base !== wanted.base) return "another model to start from";
  if (!isDeepStrictEqual(stored.data, wanted.data)) return "other data";
  const changes = changedSettings(table, stored.settings, wanted.settings).map(([key, was]) => `${key} ${was}`);
  if (changes.length > 0) return `other settings (${changes.join(", ")})`;
  if (stored.features !== wanted.features) return `the features "${stored.features}", which this vulnlens lacks`;
  if (stored.vocabulary === wanted.vocabulary) return undefined;
  return "a version of vulnlens that finds other terms in this data, and can still finish it";
}
