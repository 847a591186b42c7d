import { groupBy } from "../../learning/metrics/groups.js";
import { byCweNumber, type Sample } from "./samples.js";

export const SAFE: string = "safe";
export const OTHER: string = "other";

/** The CWEs with at least `least` vulnerable samples, the commonest first. */
export function commonCwes(samples: readonly Sample[], least: number): string[] {
  const flawed = samples.filter(({ label, cwe }) => label === 1 && cwe !== undefined);
  return [...groupBy(flawed, ({ cwe }) => cwe as string)]
    .filter(([, members]) => members.length >= least)
    .sort(([a, first], [b, second]) => second.length - first.length || byCweNumber(a, b))
    .map(([cwe]) => cwe);
}

/** A sample's place in `[SAFE, ...cwes, OTHER]`. */
export function classOf({ label, cwe }: Sample, cwes: readonly string[]): number {
  if (label === 0) return 0;
  const at = cwe === undefined ? -1 : cwes.indexOf(cwe);
  return 1 + (at < 0 ? cwes.length : at);
}

/** Logits about their mean: softmax ignores it, so training leaves it to chance and no contribution should count it. */
export function centred(logits: ArrayLike<number>): number[] {
  const values = Array.from(logits);
  const centre = values.reduce((sum, logit) => sum + logit) / values.length;
  return values.map((logit) => logit - centre);
}

export interface ClassScores {
  readonly accuracy: number;
  /** Each class's figure, weighted by its share of the samples. */
  readonly precision: number;
  readonly recall: number;
  readonly f1: number;
}

export function classScores(truths: readonly number[], guesses: readonly number[]): ClassScores {
  let [precision, recall, f1] = [0, 0, 0];
  for (const [truth, { length }] of groupBy(truths, (one) => one)) {
    const guessed = guesses.filter((guess) => guess === truth).length;
    const hits = guesses.filter((guess, at) => guess === truth && truths[at] === truth).length;
    const share = length / truths.length;
    precision += guessed > 0 ? (share * hits) / guessed : 0;
    recall += (share * hits) / length;
    f1 += (share * 2 * hits) / (guessed + length);
  }
  return { accuracy: recall, precision, recall, f1 };
}
