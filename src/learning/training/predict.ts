import { UserError } from "../../base/errors.js";
import type { Assessment } from "../detectors/inference.js";
import { runsOf } from "../features/batch.js";
import type { Encoded } from "../features/encoded.js";
import type { Corpus } from "./corpus/corpus.js";
import { hitsOf, type Prediction } from "./measures.js";

/** How many nodes' examples are in memory at once. */
const NODES_AT_ONCE = 20_000;

/** Scores functions, in the order given. One with no graph scores 0, as nothing would flag it. */
export function predict(
  corpus: Corpus,
  indices: readonly number[],
  assess: (functions: readonly Encoded[]) => Assessment[],
): Prediction[] {
  const results = new Map<number, Pick<Prediction, "score" | "hits">>();
  const readable = indices.filter((index) => corpus.entries[index].failure === undefined);
  for (const run of runsOf(readable, (index) => corpus.entries[index].nodes, NODES_AT_ONCE)) {
    const examples = run.map((index) => corpus.example(index));
    for (const [at, { score, weights }] of assess(examples.map(({ encoded }) => encoded)).entries()) {
      if (Number.isNaN(score)) throw new UserError("the model gave a score that is not a number");
      results.set(run[at], {
        score,
        hits: corpus.entries[run[at]].teaches === "hazards" ? undefined : hitsOf(examples[at], weights),
      });
    }
  }
  return indices.map((index) => {
    const { group, role, label, tokens, source, teaches } = corpus.entries[index];
    return { group, role, label, tokens, source, teaches, score: 0, ...results.get(index) };
  });
}
