import { Random } from "../../../base/random.js";
import { groupBy } from "../../../learning/metrics/groups.js";
import { Adam, softmaxCrossEntropy } from "../../../learning/tensor/index.js";
import type { Corpus, Text } from "./corpus.js";
import { TextModel } from "./model.js";
import type { ModelSettings } from "./settings.js";
import type { Token } from "./tokens.js";

const WARM_UP_SHARE = 0.1;

/** The tokens that most groups use. One that only a single group has would teach nothing but that group. */
function vocabularyOf(texts: readonly Text[], size: number): Token[] {
  const counts = new Map<Token, number>();
  for (const members of groupBy(texts, ({ group }) => group).values()) {
    const used = new Set<Token>();
    for (const { tokens } of members) for (const token of tokens) used.add(token);
    for (const token of used) counts.set(token, (counts.get(token) ?? 0) + 1);
  }
  const shared = [...counts].filter(([, count]) => count > 1).sort(([, a], [, b]) => b - a);
  return shared.slice(0, size).map(([token]) => token);
}

/** Trains a model, and keeps the epoch with the least validation loss: the last, if there is no validation split. */
export function fitModel(corpus: Omit<Corpus, "test">, settings: ModelSettings, seed: number): TextModel {
  const { epochs, batch, rate } = settings;
  const model = new TextModel(vocabularyOf(corpus.train, settings.vocabulary), corpus.classes.length, settings, seed);
  const { engine, store } = model;
  const [train, valid] = [corpus.train, corpus.valid].map((texts) =>
    texts.map(({ tokens, truth }) => ({ ids: model.encode(tokens), truth })),
  );
  const adam = new Adam(store, { rate, clipNorm: 1, weightDecay: 0.01, decoupled: true });
  const random = new Random(seed);
  let best = { loss: Number.POSITIVE_INFINITY, values: store.values.slice() };
  for (let epoch = 0; epoch < epochs; epoch++) {
    random.shuffle(train);
    for (let start = 0; start < train.length; start += batch) {
      const members = train.slice(start, start + batch);
      // One function at a time, so that its activations stay in the processor's cache.
      for (const { ids, truth } of members) {
        engine.record({ train: store }, (tape) => tape.backward(softmaxCrossEntropy(model.apply(ids), [truth])));
      }
      const progress = (epoch + (start + members.length / 2) / train.length) / epochs;
      adam.rate = rate * Math.min(progress / WARM_UP_SHARE, (1 - progress) / (1 - WARM_UP_SHARE));
      adam.step(1 / members.length);
    }
    let loss = 0;
    for (const { ids, truth } of valid)
      loss += engine.scope(() => softmaxCrossEntropy(model.apply(ids), [truth]).item());
    if (loss <= best.loss) best = { loss, values: store.values.slice() };
  }
  store.values.set(best.values);
  return model;
}
