import type { NetworkModel } from "../detectors/model.js";
import { batchOf, runsOf } from "../features/batch.js";
import type { Encoded } from "../features/encoded.js";
import { logistic, variantsOf } from "../tensor/index.js";
import { embed, featuresOf, nodesPerPass } from "./embedded.js";

/** Scores variants of one function from 0 to 1, in batches. It embeds the function once. */
export interface Occluder {
  /** One score for each set of statements' ids, with those statements' features zeroed and all edges kept. */
  withoutStatements(sets: readonly Iterable<number>[]): number[];
  /** One score for each set of indices into the encoded edges, with those edges deleted. */
  withoutEdges(sets: readonly Iterable<number>[]): number[];
}

interface Variant {
  readonly form: Encoded;
  readonly zeroed: Iterable<number>;
}

/** A recorded pass keeps all its values, so a larger function could need much more memory than a plain one. */
const MOST_RECORDED_NODES = 16_384;

export function occluderOf(model: NetworkModel, encoded: Encoded): Occluder {
  const { engine, network } = model;
  const { columns, values } = embed(model, [encoded]);
  const nodesOf: number[][] = [];
  for (const [node, statement] of encoded.statementOf.entries()) {
    nodesOf[statement] ??= [];
    nodesOf[statement].push(node);
  }
  const scoresOf = (variants: readonly Variant[]): number[] =>
    runsOf(variants, () => encoded.statementOf.length, nodesPerPass(model)).flatMap((run) =>
      engine.scope(() => {
        const batch = batchOf(run.map(({ form }) => form));
        const features = engine.empty(batch.nodes, columns);
        const all = features.view();
        for (const [index, { zeroed }] of run.entries()) {
          const first = index * values.length;
          all.set(values, first);
          for (const statement of zeroed) {
            for (const node of nodesOf[statement] ?? [])
              all.fill(0, first + node * columns, first + (node + 1) * columns);
          }
        }
        return Array.from(network.forward(batch, features).logits.view(), logistic);
      }),
    );
  return {
    withoutStatements: (sets) => scoresOf(sets.map((zeroed) => ({ form: encoded, zeroed }))),
    withoutEdges: (sets) => scoresOf(sets.map((edges) => ({ form: deleteEdges(encoded, new Set(edges)), zeroed: [] }))),
  };
}

/**
 * Gives `work` a faster `withoutStatements`, for many sets that differ little: it has the same scores, and computes
 * only the nodes that a difference reaches. That takes a network whose operations all say which rows they read.
 */
export function withSharedPasses<Result>(
  model: NetworkModel,
  encoded: Encoded,
  work: (withoutStatements: Occluder["withoutStatements"]) => Result,
): Result {
  const { engine, network } = model;
  const shared = (): { result: Result } | undefined =>
    engine.record({}, (tape) => {
      const embedded = embed(model, [encoded]);
      const input = tape.watch(featuresOf(engine, embedded));
      const output = network.forward(embedded.batch, input).logits;
      const forms = tape.rowForms();
      return engine.scope(() => {
        const logitsOf = forms && variantsOf({ input, output, forms, groups: encoded.statementOf });
        return logitsOf && { result: work((sets) => Array.from(logitsOf(sets), logistic)) };
      });
    });
  const done = encoded.statementOf.length <= MOST_RECORDED_NODES ? shared() : undefined;
  return done ? done.result : work(occluderOf(model, encoded).withoutStatements);
}

function deleteEdges(encoded: Encoded, edges: ReadonlySet<number>): Encoded {
  const rest = (values: Int32Array): Int32Array => values.filter((_, edge) => !edges.has(edge));
  return { ...encoded, from: rest(encoded.from), to: rest(encoded.to), types: rest(encoded.types) };
}

/** A function's score with each set of statements' features zeroed, as fidelity needs. An empty set gives its own. */
export function scoresWithout(model: NetworkModel, encoded: Encoded, sets: readonly Iterable<number>[]): number[] {
  return occluderOf(model, encoded).withoutStatements(sets);
}
