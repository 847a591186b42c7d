import {
  add,
  Embedding,
  Engine,
  LayerNorm,
  Linear,
  ParameterStore,
  type Tensor,
  TransformerLayer,
} from "../../../learning/tensor/index.js";
import { centred } from "../classes.js";
import type { ModelSettings } from "./settings.js";
import type { Token } from "./tokens.js";

/** The ids before the vocabulary's: the global token that starts every input, and any token that it lacks. */
const [START, UNKNOWN, RESERVED] = [0, 1, 2];
/** Positions repeat after this many tokens, so that one seldom reached in training still means something. */
const POSITIONS = 256;
const TOKEN_DEVIATION = 0.3;
const POSITION_AMPLITUDE = 0.15;

/** Sines and cosines whose periods run from about 3 tokens to all the positions. */
function positionTable(width: number): Float32Array {
  return Float32Array.from({ length: POSITIONS * width }, (_, at) => {
    const [position, column] = [Math.floor(at / width), at % width];
    const turns = Math.round((POSITIONS / 3) ** ((column >> 1) / (width / 2 - 1)));
    return POSITION_AMPLITUDE * (column % 2 ? Math.cos : Math.sin)((2 * Math.PI * turns * position) / POSITIONS);
  });
}

/** A Transformer with windowed attention, which classifies a function from one global token put before it. */
export class TextModel {
  readonly engine: Engine = new Engine();
  readonly store: ParameterStore;
  private readonly ids: ReadonlyMap<Token, number>;
  private readonly embedding: Embedding;
  private readonly layers: readonly TransformerLayer[];
  private readonly norm: LayerNorm;
  private readonly head: Linear;
  private readonly positions: Float32Array;

  constructor(vocabulary: readonly Token[], classes: number, settings: ModelSettings, seed: number) {
    const { width, heads, window, layers: length } = settings;
    const store = new ParameterStore(this.engine, { seed });
    this.store = store;
    this.ids = new Map(vocabulary.map((token, at) => [token, RESERVED + at]));
    this.embedding = new Embedding(store, "tokens", RESERVED + vocabulary.length, width, TOKEN_DEVIATION);
    this.layers = Array.from(
      { length },
      (_, at) => new TransformerLayer(store, `layer${at}`, { width, heads, window }),
    );
    this.norm = new LayerNorm(store, "norm", width);
    this.head = new Linear(store, "head", width, classes);
    this.positions = positionTable(width);
  }

  encode(tokens: readonly Token[]): number[] {
    return tokens.map((token) => this.ids.get(token) ?? UNKNOWN);
  }

  /** One row of logits. `attention` receives each layer's global attention, the start token's included. */
  apply(ids: readonly number[], attention: readonly Float32Array[] = []): Tensor {
    const words = this.embedding.lookUp([START].concat(ids));
    const places = this.engine.empty(words.rows, words.columns);
    for (let at = 0; at < places.size; at += this.positions.length) {
      places.view().set(this.positions.subarray(0, places.size - at), at);
    }
    let states = add(words, places);
    for (const [at, layer] of this.layers.entries()) {
      const firstOnly = at === this.layers.length - 1;
      states = layer.apply(states, [0, words.rows], { firstOnly, globalWeights: attention[at] });
    }
    return this.head.apply(this.norm.apply(states));
  }

  /** Centred on zero. */
  logits(ids: readonly number[]): number[] {
    return this.engine.scope(() => centred(this.apply(ids).view()));
  }

  /** The attention that the global token pays to each token in the first and the last layer, averaged over heads. */
  attention(ids: readonly number[]): Record<AttentionLayer, Float32Array> {
    const layers = this.layers.map(() => new Float32Array(1 + ids.length));
    this.engine.scope(() => this.apply(ids, layers));
    return { first: layers[0].subarray(1), last: layers[layers.length - 1].subarray(1) };
  }
}

export const ATTENTION_LAYERS = ["first", "last"] as const;
export type AttentionLayer = (typeof ATTENTION_LAYERS)[number];
