import { z } from "zod";
import { UserError } from "../../../base/errors.js";
import { isStatement } from "../../../code/graph/types.js";
import type { Batch } from "../../features/batch.js";
import { type Encoded, type Encoder, NO_STATEMENT } from "../../features/encoded.js";
import { type StoredGraph, storedGraph } from "../../features/stored-graph.js";
import type { Engine, Tape, Tensor } from "../../tensor/index.js";
import { recorded } from "../../tensor/tape.js";
import type { Network, Output } from "../detector.js";
import type { Program } from "./program.js";

export interface SentGraph extends Encoded {
  readonly stored: StoredGraph;
}

/** The program makes its own features, so there are no terms. */
export const sentGraph: Encoder<SentGraph> = {
  name: "bridge-1",
  encode(graph) {
    const stored = storedGraph(graph);
    return {
      stored,
      statementOf: Int32Array.from(graph.nodes, (node) => (isStatement(node) ? node.id : NO_STATEMENT)),
      terms: new Int32Array(0),
      termOffsets: new Int32Array(graph.nodes.length + 1),
      from: Int32Array.from(stored.edgeIndex[0]),
      to: Int32Array.from(stored.edgeIndex[1]),
      types: Int32Array.from(stored.edgeType),
    };
  },
};

/** An explainer may have deleted edges since the graph was encoded. */
function graphToSend({ stored, from, to, types }: SentGraph): StoredGraph {
  if (from.length === stored.edgeType.length) return stored;
  const [sources, targets] = stored.edgeIndex;
  const labels = new Map(
    stored.edgeLabel.map((label, at) => [`${sources[at]} ${targets[at]} ${stored.edgeType[at]}`, label]),
  );
  const edgeLabel = Array.from(types, (type, at) => labels.get(`${from[at]} ${to[at]} ${type}`) ?? "");
  return { ...stored, edgeIndex: [[...from], [...to]], edgeType: [...types], edgeLabel };
}

/** What a program says that it gives. */
export interface Offer {
  readonly name: string;
  readonly gradients: boolean;
  /** The width of a node's state, or 0. */
  readonly states: number;
}

/** Which of the program's weights to use. */
export interface WeightsChoice {
  readonly weights: string;
  readonly seed?: number;
}

type Answer = "logits" | "nodeGradients" | "edgeGradients" | "states" | "stateGradients";

/**
 * A network whose passes are made by another program. A node's one feature is its mask, by which the program scales
 * the node's real features, so zeroing and scaling features mean what they do on our engine.
 */
export class BridgedNetwork implements Network<SentGraph> {
  constructor(
    private readonly engine: Engine,
    private readonly program: Program,
    private readonly offer: Offer,
    private readonly choice: WeightsChoice,
  ) {}

  embed({ nodes }: Batch<SentGraph>): Tensor {
    return this.engine.full(nodes, 1, 1);
  }

  forward(batch: Batch<SentGraph>, features: Tensor, mask?: Tensor): Output {
    const { engine, offer } = this;
    const { tape } = engine;
    if (tape && tape.rule !== "gradient") this.refuse("operations");
    const isWatched = [features, mask].some((input) => input && tape?.wants(input));
    const ask = (plain: Answer[], slopes: Answer[]): Record<Answer, number[]> =>
      this.ask(batch, features, mask, isWatched && offer.gradients ? [...plain, ...slopes] : plain);
    const answer = ask(["logits"], ["nodeGradients", "edgeGradients"]);
    const nodeCounts = batch.functions.map(({ statementOf }) => statementOf.length);
    let inner: { states: Tensor; slopes: number[] } | undefined;
    const logits = recorded(engine.tensor(nodeCounts.length, 1, answer.logits), [features, mask], (upstream, back) => {
      if (!offer.gradients) this.refuse("gradients");
      const edgeCounts = batch.functions.map(({ from }) => from.length);
      if (mask) addSlopes(back, mask, answer.edgeGradients, upstream, edgeCounts);
      // Asked for the states, a pass ends there, as it does in our own networks.
      addSlopes(back, inner?.states ?? features, inner?.slopes ?? answer.nodeGradients, upstream, nodeCounts);
    });
    const fetchStates = (): NonNullable<typeof inner> => {
      if (offer.states === 0) this.refuse("states");
      const { states, stateGradients } = ask(["states"], ["stateGradients"]);
      const tensor = engine.tensor(batch.nodes, offer.states, states);
      return { states: tape?.watch(tensor) ?? tensor, slopes: stateGradients };
    };
    return {
      logits,
      // They are many numbers, and few explainers read them.
      get states(): Tensor {
        inner ??= fetchStates();
        return inner.states;
      },
    };
  }

  private refuse(need: string): never {
    throw new UserError(
      `this explainer needs a network's ${need}, which the program of ${this.offer.name} does not give`,
    );
  }

  /** Each answer's numbers, input after input. */
  private ask(
    batch: Batch<SentGraph>,
    features: Tensor,
    mask: Tensor | undefined,
    want: Answer[],
  ): Record<Answer, number[]> {
    const { functions, offsets } = batch;
    const graphs = [...new Set(functions)];
    let edges = 0;
    const inputs = functions.map((one, at) => {
      edges += one.from.length;
      return {
        graph: graphs.indexOf(one),
        nodeMask: [...features.peek().subarray(offsets[at], offsets[at + 1])],
        edgeMask: mask ? [...mask.peek().subarray(edges - one.from.length, edges)] : Array.from(one.from, () => 1),
      };
    });
    const numbers = (count: number): z.ZodType => z.array(z.number()).length(count);
    const rows = ({ statementOf }: SentGraph): z.ZodType =>
      z.array(numbers(this.offer.states)).length(statementOf.length);
    const shapes: Record<Answer, (one: SentGraph) => z.ZodType> = {
      logits: () => z.number(),
      nodeGradients: ({ statementOf }) => numbers(statementOf.length),
      edgeGradients: ({ from }) => numbers(from.length),
      states: rows,
      stateGradients: rows,
    };
    const schema = z.object(
      Object.fromEntries(want.map((key) => [key, z.tuple(functions.map(shapes[key]) as [z.ZodType])])),
    );
    const request = { request: "score", ...this.choice, want, graphs: graphs.map(graphToSend), inputs };
    const reply = this.program.ask(request, schema);
    return Object.fromEntries(want.map((key) => [key, reply[key].flat(2)])) as Record<Answer, number[]>;
  }
}

/** A function's logit depends on its own rows alone, so each row's slope takes only that logit's multiplier. */
function addSlopes(
  tape: Tape,
  input: Tensor,
  slopes: readonly number[],
  upstream: Tensor,
  rows: readonly number[],
): void {
  if (!tape.wants(input)) return;
  const multipliers = upstream.read();
  const sink = tape.sink(input).view();
  let at = 0;
  for (const [index, count] of rows.entries()) {
    for (const end = at + count * input.columns; at < end; at++) sink[at] += multipliers[index] * slopes[at];
  }
}
