import { Random } from "../../src/base/random.js";
import type { Split } from "../../src/data/rows.js";
import type { Model } from "../../src/learning/detectors/model.js";
import { pairOrder } from "../../src/learning/metrics/pairs.js";
import { graphOf } from "./graphs.js";

const FILLERS = ["tick();", "note(count);", "count += 2;", "flush(out);", "if (count > 9) reset();", "count = next();"];

/**
 * A pair whose two sides hold the same statements, with only locals' names exchanged: before the fix, `copy` is given
 * the value from `receive`. Since no detector sees those names, only the graph's edges tell the sides apart.
 */
export function plantedPair(random: Random, index: number, split: Split) {
  const filler = () => Array.from({ length: random.below(3) }, () => random.pick(FILLERS));
  const sources = random.shuffle(["int a = receive();", "int b = measure();"]);
  const [first, second, third] = [filler(), filler(), filler()];
  const sinks = random.shuffle(["copy(out, X);", "trace(out, Y);"]);
  const side = (copied: string, traced: string) => {
    const lines = [...first, ...sources, ...second, ...sinks, ...third].join("\n");
    return `void f(char *out, int count) {\n${lines.replace("X", copied).replace("Y", traced)}\n}`;
  };
  return { id: `pair-${split}-${index}`, language: "c", split, before: side("a", "b"), after: side("b", "a") };
}

/** JSON Lines of planted pairs in all three splits. */
export function plantedData(trainingPairs = 120, seed = 7) {
  const random = new Random(seed);
  const sizes = [
    ["train", trainingPairs],
    ["valid", 30],
    ["test", 40],
  ] as const;
  const rows = sizes.flatMap(([split, count]) =>
    Array.from({ length: count }, (_, at) => plantedPair(random, at, split)),
  );
  return rows.map((row) => `${JSON.stringify(row)}\n`).join("");
}

/** How often a model puts the flawed side first, on planted pairs that it has not seen. */
export async function plantedPairOrder(model: Model) {
  const random = new Random(99);
  const pairs = Array.from({ length: 40 }, async (_, at) => {
    const { before, after } = plantedPair(random, at, "test");
    const [flawed, fixed] = model.assess([await graphOf(before), await graphOf(after)]);
    return { before: flawed.score, after: fixed.score };
  });
  return pairOrder(await Promise.all(pairs));
}
