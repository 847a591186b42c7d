import type { Engine } from "../engine.js";
import { add } from "../ops/blocks.js";
import { convolve, type Segmented } from "../ops/convolution.js";
import { type Links, propagate, range } from "../ops/links.js";
import { type Edges, messageLinks } from "../ops/messages.js";
import type { ParameterStore } from "../parameters.js";
import type { Tensor } from "../tensor.js";
import { messageRound } from "../tracer.js";
import { Linear, type LinearOptions } from "./basic.js";

/** A 1-D convolution along each graph's rows. */
export class Convolution {
  readonly linear: Linear;

  constructor(
    store: ParameterStore,
    name: string,
    inputs: number,
    outputs: number,
    size: number,
    options: LinearOptions = {},
  ) {
    this.linear = new Linear(store, name, size * inputs, outputs, options);
  }

  apply(input: Segmented): Segmented {
    return convolve(input, this.linear.weight, this.linear.bias);
  }
}

/** The self-loops stand apart so that an edge mask leaves them alone. */
export interface GcnLinks {
  edges: Links;
  loops: Links;
}

/** Adds a loop to each node and weights u -> v by 1 / sqrt(d(u) d(v)), where d is 1 + in-degree. Types and weights are ignored. */
export function gcnLinks(engine: Engine, nodes: number, { from, to }: Edges): GcnLinks {
  const degrees = new Float32Array(nodes).fill(1);
  for (let edge = 0; edge < to.length; edge++) degrees[to[edge]]++;
  const weights = Float32Array.from(to, (target, edge) => 1 / Math.sqrt(degrees[from[edge]] * degrees[target]));
  const all = range(nodes);
  return {
    edges: messageLinks(engine, nodes, { from, to, weights }),
    loops: messageLinks(engine, nodes, { from: all, to: all, weights: degrees.map((degree) => 1 / degree) }),
  };
}

/** The layer of "Semi-Supervised Classification with Graph Convolutional Networks", without an activation. */
export class Gcn {
  readonly linear: Linear;

  constructor(store: ParameterStore, name: string, inputs: number, outputs: number, options: LinearOptions = {}) {
    this.linear = new Linear(store, name, inputs, outputs, options);
  }

  apply(x: Tensor, links: GcnLinks, mask?: Tensor): Tensor {
    return messageRound(x, (states) =>
      this.linear.apply(add(propagate(states, links.edges, mask), propagate(states, links.loops))),
    );
  }
}
