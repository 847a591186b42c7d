import { type EdgeKind, type FunctionGraph, isStatement } from "../graph/types.js";
import { type Encoded, type Encoder, NO_STATEMENT } from "./encoded.js";
import { addStatementTerms } from "./statement-terms.js";
import type { Term } from "./terms.js";

export const EDGE_TYPES: Readonly<Record<EdgeKind, number>> = { cfg: 0, data: 1, control: 2 };

/** One node for each of the graph's, with a bag of terms, joined by the graph's own edges. */
export const statementGraph: Encoder = {
  name: "statements-1",
  encode(graph: FunctionGraph): Encoded {
    const { nodes, edges, source } = graph;
    const terms: Term[] = [];
    const termOffsets = new Int32Array(nodes.length + 1);
    const statementOf = new Int32Array(nodes.length);
    for (const node of nodes) {
      addStatementTerms(terms, source, node);
      termOffsets[node.id + 1] = terms.length;
      statementOf[node.id] = isStatement(node) ? node.id : NO_STATEMENT;
    }
    const [from, to, types] = [0, 1, 2].map(() => new Int32Array(edges.length));
    for (let at = 0; at < edges.length; at++) {
      from[at] = edges[at].from;
      to[at] = edges[at].to;
      types[at] = EDGE_TYPES[edges[at].kind];
    }
    return { statementOf, terms: new Int32Array(terms), termOffsets, from, to, types };
  },
};
