import type { Tensor } from "./tensor.js";

/** Follows nodes through a network, for methods that explain it by walks. */
export interface Tracer {
  /** Runs one round of message passing. */
  round(states: Tensor, work: (states: Tensor) => Tensor): Tensor;
  /** From here on, the graph has only these of its rows. */
  keep(rows: readonly number[]): void;
}

/** Marks `work` as one round of message passing: from a row for each node, to a row for each of the same nodes. */
export function messageRound(states: Tensor, work: (states: Tensor) => Tensor): Tensor {
  const { engine } = states;
  return engine.tape?.options.tracer?.round(states, work) ?? engine.tidy(() => work(states));
}
