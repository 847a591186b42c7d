import type { Batch } from "../../features/batch.js";
import type { PropertyEncoder, PropertyGraph } from "../../features/property-graphs.js";
import { UNKNOWN, type Vocabulary } from "../../features/vocabulary.js";
import {
  concatColumns,
  embeddingBag,
  GatedGraph,
  Linear,
  messageLinks,
  type ParameterStore,
  type Tensor,
} from "../../tensor/index.js";
import type { PublishedSettings } from "./settings.js";
import { Words } from "./words.js";

export type GatedSettings = PublishedSettings & { readonly steps: number };

/** What Devign and ReVeal share: node features of a kind and the mean word vector, and typed gated layers. */
export class GatedBody {
  /** The width of `inputsOf`. */
  readonly inputs: number;
  private readonly words: Words;
  private readonly narrowing: Linear | undefined;
  private readonly gated: GatedGraph;

  constructor(
    store: ParameterStore,
    { width, embedding, steps }: GatedSettings,
    vocabulary: Vocabulary,
    private readonly encoder: PropertyEncoder,
  ) {
    const features = encoder.kinds + embedding;
    this.inputs = Math.min(features, width);
    this.words = new Words(store, vocabulary, embedding);
    if (features > width) this.narrowing = new Linear(store, "narrowing", features, width, { bias: false });
    this.gated = new GatedGraph(store, "gated", { width, steps, edgeTypes: encoder.edgeTypes });
  }

  embed({ functions, nodes }: Batch<PropertyGraph>): Tensor {
    const { table } = this.words;
    const kinds = table.engine.zeros(nodes, this.encoder.kinds);
    const ones = kinds.view();
    const bags = { ids: [] as number[], weights: [] as number[], offsets: [0] };
    for (const { terms, termOffsets, kinds: own } of functions) {
      for (let node = 0; node < own.length; node++) {
        ones[(bags.offsets.length - 1) * kinds.columns + own[node]] = 1;
        const ids = this.words.idsOf(terms, termOffsets[node], termOffsets[node + 1]);
        for (const id of ids) {
          if (id === UNKNOWN) continue;
          bags.ids.push(id);
          bags.weights.push(1 / ids.length);
        }
        bags.offsets.push(bags.ids.length);
      }
    }
    return concatColumns([kinds, embeddingBag(table, bags)]);
  }

  /** The features, projected if a reduced model's state is too narrow to hold them. */
  inputsOf(features: Tensor): Tensor {
    return this.narrowing?.apply(features) ?? features;
  }

  statesOf({ nodes, from, to, types }: Batch, inputs: Tensor, mask?: Tensor): Tensor {
    const links = messageLinks(inputs.engine, nodes, { from, to, types, typeCount: this.encoder.edgeTypes });
    return this.gated.apply(inputs, links, mask);
  }
}
