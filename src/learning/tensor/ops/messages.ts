import type { Engine } from "../engine.js";
import type { Tensor } from "../tensor.js";
import { linear } from "./linear.js";
import { Links, propagate } from "./links.js";

/** A batch's directed edges, between row numbers. An edge mask has one row per edge, in this order. */
export interface Edges {
  from: ArrayLike<number>;
  to: ArrayLike<number>;
  /** Each edge's type, below `typeCount`. One type by default. */
  types?: ArrayLike<number>;
  typeCount?: number;
  /** A constant factor on each edge's message. */
  weights?: ArrayLike<number>;
}

/** Links that sum each node's incoming rows by edge type, into nodes x (types x width). */
export function messageLinks(engine: Engine, nodes: number, edges: Edges): Links {
  const { from: sources, to: targets, types: slots, typeCount: slotCount, weights } = edges;
  return new Links(engine, { inputRows: nodes, outputRows: nodes, sources, targets, slots, slotCount, weights });
}

/** The edge weights that turn each sum into a mean: 1 over the number of edges with the same target and type. */
export function meanWeights(nodes: number, { to, types, typeCount = 1 }: Edges): Float32Array {
  const slotOf = (edge: number): number => to[edge] * typeCount + (types ? types[edge] : 0);
  const degrees = new Int32Array(nodes * typeCount);
  const weights = new Float32Array(to.length);
  for (let edge = 0; edge < to.length; edge++) degrees[slotOf(edge)]++;
  for (let edge = 0; edge < to.length; edge++) weights[edge] = 1 / degrees[slotOf(edge)];
  return weights;
}

/** For each node, the sum over its incoming edges of the sender's row times the edge type's matrix. `weight` stacks those. */
export function passMessages(x: Tensor, links: Links, weight: Tensor, mask?: Tensor): Tensor {
  return linear(propagate(x, links, mask), weight);
}
