import { auc } from "../../../learning/metrics/auc.js";
import { bootstrap, type Estimate } from "../../../learning/metrics/bootstrap.js";
import { groupBy } from "../../../learning/metrics/groups.js";
import { classScores } from "../classes.js";
import type { Corpus, Text } from "./corpus.js";
import type { TextModel } from "./model.js";

export interface Verdict extends Pick<Text, "group" | "label" | "truth"> {
  readonly guess: number;
  /** The log-odds of any class but `safe`. */
  readonly score: number;
  readonly trueLogit: number;
}

export interface Scores {
  readonly accuracy: number;
  /** Over the classes, weighted by their size. */
  readonly f1: number;
  /** Of vulnerable against safe. */
  readonly auc?: Estimate;
}

export function verdictsOf(model: TextModel, texts: readonly Text[]): Verdict[] {
  return texts.map(({ tokens, group, label, truth }) => {
    const logits = model.logits(model.encode(tokens));
    const score = Math.log(logits.slice(1).reduce((odds, logit) => odds + Math.exp(logit - logits[0]), 0));
    return { group, label, truth, guess: logits.indexOf(Math.max(...logits)), score, trueLogit: logits[truth] };
  });
}

export function scoresOf(verdicts: readonly Omit<Verdict, "trueLogit">[]): Scores {
  const { accuracy, f1 } = classScores(
    verdicts.map(({ truth }) => truth),
    verdicts.map(({ guess }) => guess),
  );
  return { accuracy, f1, auc: bootstrap(verdicts, auc, { resamples: 400 }) };
}

/** What needs no model: always guessing the commonest class, and for AUC ranking by the number of tokens. */
export function trivialScores({ train, test }: Corpus): Scores {
  const [[guess]] = [...groupBy(train, ({ truth }) => truth)].sort(([, a], [, b]) => b.length - a.length);
  return scoresOf(test.map((text) => ({ ...text, guess, score: text.tokens.length })));
}
