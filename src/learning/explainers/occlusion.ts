import type { NetworkModel } from "../detectors/model.js";
import { batchOf, runsOf } from "../features/batch.js";
import type { Encoded } from "../features/encoded.js";
import { logistic } from "../tensor/index.js";
import { embed, NODES_PER_PASS } from "./embedded.js";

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

export function occluderOf(model: NetworkModel, encoded: Encoded): Occluder {
  const { engine, network } = model;
  const { columns, values } = embed(model, [encoded]);
  const nodesOf: number[][] = [];
  for (const [node, statement] of encoded.statementOf.entries()) {
    nodesOf[statement] ??= [];
    nodesOf[statement].push(node);
  }
  const scoresOf = (variants: readonly Variant[]): number[] =>
    runsOf(variants, () => encoded.statementOf.length, NODES_PER_PASS).flatMap((run) =>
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

function deleteEdges(encoded: Encoded, edges: ReadonlySet<number>): Encoded {
  const rest = (values: Int32Array): Int32Array => values.filter((_, edge) => !edges.has(edge));
  return { ...encoded, from: rest(encoded.from), to: rest(encoded.to), types: rest(encoded.types) };
}

/** A function's score with each set of statements' features zeroed, as fidelity needs. An empty set gives its own. */
export function scoresWithout(model: NetworkModel, encoded: Encoded, sets: readonly Iterable<number>[]): number[] {
  return occluderOf(model, encoded).withoutStatements(sets);
}
