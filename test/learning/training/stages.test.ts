import { expect, test } from "vitest";
import { Random } from "../../../src/base/random.js";
import type { PublishedSettings } from "../../../src/learning/detectors/parts/settings.js";
import { Engine, logistic } from "../../../src/learning/tensor/index.js";
import { bestShift } from "../../../src/learning/training/centre-stage.js";
import type { Entry } from "../../../src/learning/training/corpus/examples.js";
import { publishedObjective } from "../../../src/learning/training/published-objective.js";
import { smote } from "../../../src/learning/training/smote.js";
import { tripletLoss } from "../../../src/learning/training/triplet-loss.js";
import { glove } from "../../../src/learning/training/vectors/glove.js";
import { word2vec } from "../../../src/learning/training/vectors/word2vec.js";

test.each([word2vec, glove])("%o puts each word nearest to one of its own topic", (method) => {
  const random = new Random(1);
  const [topics, words, width, epochs] = [4, 40, 8, 10];
  const texts = Array.from({ length: 400 }, (_, at) =>
    Int32Array.from({ length: 30 }, () => (at % topics) + topics * random.below(words / topics)),
  );
  const counts = new Float64Array(words);
  for (const text of texts) for (const id of text) counts[id]++;
  const trainer = method({ texts: () => texts, counts, width, epochs, seed: 1 });
  for (let epoch = 0; epoch < epochs; epoch++) trainer.runEpoch(epoch);
  const all = trainer.vectors();
  const rows = Array.from(counts, (_, id) => all.subarray(id * width, (id + 1) * width));
  for (const [id, row] of rows.entries()) {
    const distances = rows.map((other) => (other === row ? 1e9 : Math.hypot(...other.map((x, at) => x - row[at]))));
    expect(distances.indexOf(Math.min(...distances)) % topics).toBe(id % topics);
  }
});

test("word2vec stays bounded on long runs of a few words, as in a table of numbers", () => {
  const random = new Random(1);
  const texts = Array.from({ length: 300 }, (_, text) =>
    Int32Array.from({ length: 200 }, (_, at) => (text % 2 ? Math.floor(200 ** random.next()) : at % 2 ? 0 : text % 40)),
  );
  const counts = new Float64Array(200);
  for (const text of texts) for (const id of text) counts[id]++;
  const trainer = word2vec({ texts: () => texts, counts, width: 16, epochs: 5, seed: 1 });
  for (let epoch = 0; epoch < 5; epoch++) trainer.runEpoch(epoch);
  expect(Math.max(...trainer.vectors().map(Math.abs))).toBeLessThan(5);
});

test("SMOTE makes new points between near neighbours only", () => {
  const points = [0, 1, 2, 100, 101, 102].map((x) => Float32Array.of(x, 2 * x));
  const made = smote(new Engine(), points, 60, 2, new Random(1));
  expect(new Set(made.map(([x]) => x)).size).toBe(60);
  expect(made.filter(([x]) => x > 0 && x < 2)).toHaveLength(30);
  expect(made.filter(([x]) => x > 100 && x < 102)).toHaveLength(30);
  for (const [x, y] of made) expect(y).toBeCloseTo(2 * x, 3);
  expect(smote(new Engine(), points.slice(1, 2), 2, 5, new Random(1))).toEqual([points[1], points[1]]);
});

test("the triplet loss has the published value, and its gradient is its slope", () => {
  const engine = new Engine();
  const lossAt = (values: number[]) =>
    engine.record({}, (tape) => {
      const x = tape.watch(engine.tensor(values.length / 2, 2, values));
      const loss = tripletLoss(x, { tripletLoss: 0.5, tripletMargin: 0.5, normLoss: 0.1 });
      tape.backward(loss);
      return { value: loss.item(), gradient: tape.gradient(x) };
    });
  // Distances 0 and 2: past the margin, which a hinge would not charge for.
  expect(lossAt([1, 0, 2, 0, -3, 0]).value).toBeCloseTo(0.5 * 1.5 + 0.1 * 6);
  expect(lossAt([0, 0, 2, 0, 0, 0]).gradient.every((slope) => Math.abs(slope) < 1)).toBe(true);
  const random = new Random(2);
  const values = Array.from({ length: 12 }, () => random.normal());
  for (const [at, slope] of lossAt(values).gradient.entries()) {
    const [above, below] = [1e-3, -1e-3].map((step) => lossAt(values.with(at, values[at] + step)).value);
    expect(slope).toBeCloseTo((above - below) / 2e-3, 2);
  }
});

test("centring weights the classes equally", () => {
  const items = [7, 7, 7, 9].map((logit) => ({ score: logistic(logit), label: logit > 8 ? 1 : 0 }) as const);
  expect(bestShift(items)).toBeCloseTo(-8, 4);
});

test("an epoch is balanced, and keeps a function beside its fix", () => {
  const entries = Array.from({ length: 50 }, (_, at) =>
    at < 20 ? { role: at % 2 ? "after" : "before", label: 1 - (at % 2) } : { role: "background", label: 0 },
  ) as Entry[];
  const epochOf = (count: number, balance: boolean) =>
    publishedObjective
      .planner({ entries }, [...entries.keys()].slice(0, count), { balance } as PublishedSettings)(new Random(1))
      .flat();
  const pairs = epochOf(20, true);
  expect(pairs.filter((index, at) => index % 2 === 0 && pairs[at + 1] === index + 1)).toHaveLength(10);
  expect(epochOf(50, true).filter((index) => entries[index].label === 0)).toHaveLength(10);
  expect(new Set(epochOf(50, false)).size).toBe(50);
});
