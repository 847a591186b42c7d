import type { Identity, Journal } from "../../base/journal.js";
import type { Progress } from "../../base/runner.js";

export const PRESET_NAMES = ["quick", "standard"] as const;
export type PresetName = (typeof PRESET_NAMES)[number];

/** One part of the work on one data set, with a corner of the journal to itself. */
export interface PartRun {
  readonly preset: PresetName;
  readonly seed: number;
  /** Records the settings behind the part's steps, or refuses a folder whose steps had others. */
  claim(identity: Identity): void;
  /** Does `work` unless an earlier run finished it. Either way, the value has been through JSON. */
  step<Value>(key: string, work: () => Value | Promise<Value>): Promise<Value>;
  progress(stage: string, done: number, total?: number): void;
}

export interface Job {
  readonly journal: Journal;
  readonly preset: PresetName;
  readonly seed: number;
  readonly onProgress?: (progress: Progress) => void;
}

/** `subject` is words for a message, such as `text part of owasp`. Steps of another `version` are done again. */
export function partRun({ journal, preset, seed, onProgress }: Job, subject: string, version?: number): PartRun {
  return {
    preset,
    seed,
    claim: (identity) => journal.claim(subject, identity),
    async step<Value>(key: string, work: () => Value | Promise<Value>): Promise<Value> {
      const full = `${subject}: ${key}${version ? `, version ${version}` : ""}`;
      if (!journal.has(full)) journal.put(full, await work());
      return journal.get(full) as Value;
    },
    progress: (stage, done, total) => onProgress?.({ stage: `${subject}, ${stage}`, done, total }),
  };
}
