import { UserError } from "../../base/errors.js";
import { Random } from "../../base/random.js";
import { type Block, paddedCount } from "./arena.js";
import type { Engine } from "./engine.js";
import type { Address } from "./kernels.js";
import type { StoredTensor } from "./safetensors.js";
import { expectLength, Tensor } from "./tensor.js";

/** Few enough to stay in the processor's cache between two passes. */
const CACHED_FLOATS = 16_384;

/** Gives a parameter's first values, one per call. */
export type Initialiser = (random: Random) => number;

export function uniform(bound: number): Initialiser {
  return (random) => (2 * random.next() - 1) * bound;
}

export function normal(deviation: number): Initialiser {
  return (random) => random.normal() * deviation;
}

export function constant(value: number): Initialiser {
  return () => value;
}

export class Parameter extends Tensor {
  constructor(
    readonly store: ParameterStore,
    readonly name: string,
    rows: number,
    columns: number,
    block: Block,
  ) {
    super(store.engine, rows, columns, block);
  }
}

/**
 * A model's named parameters, in one contiguous block, with their gradients in another of the same layout.
 * Add them all before making any other tensor on the engine.
 */
export class ParameterStore {
  readonly parameters: Map<string, Parameter> = new Map();
  /** The length of the flat blocks, which includes the zeros that align each parameter. */
  size: number = 0;
  private start: Block;
  private gradientBlock: Block | undefined;
  private readonly source: Random | ReadonlyMap<string, StoredTensor>;

  /** Parameters start from a seed, or from stored weights, which skips initialisation. */
  constructor(
    readonly engine: Engine,
    source: { seed: number } | { weights: ReadonlyMap<string, StoredTensor> },
  ) {
    this.source = "seed" in source ? new Random(source.seed) : source.weights;
    this.start = engine.arena.allocate(0);
  }

  add(name: string, rows: number, columns: number, initialiser: Initialiser): Parameter {
    if (this.parameters.has(name)) throw new Error(`There is already a parameter named ${name}`);
    if (this.gradientBlock) throw new Error(`Parameter ${name} came after training began`);
    const { arena, kernels } = this.engine;
    const stored = this.source instanceof Random ? undefined : storedValues(this.source, name, rows, columns);
    const block = arena.allocate(rows * columns);
    if (this.size === 0) this.start = block;
    if (block.address !== this.start.address + this.size * 4) {
      throw new Error(`Parameter ${name} came after another tensor; add all of a store's parameters together`);
    }
    const parameter = new Parameter(this, name, rows, columns, block);
    kernels.fill(block.address, paddedCount(parameter.size), 0);
    const values = parameter.view();
    if (stored) values.set(stored);
    else for (let at = 0; at < values.length; at++) values[at] = initialiser(this.source as Random);
    this.size += paddedCount(parameter.size);
    this.parameters.set(name, parameter);
    return parameter;
  }

  get address(): Address {
    return this.start.address;
  }

  /** Every parameter, in place. On a processor the view stays valid, and can be posted to another thread. */
  get values(): Float32Array {
    return this.engine.arena.floats(this.start.address, this.size);
  }

  /** Every gradient, in place, laid out like `values`. Backward passes add to it. */
  get gradients(): Float32Array {
    return this.engine.arena.floats(this.reserveGradients().address, this.size);
  }

  zeroGradients(): void {
    this.engine.kernels.fill(this.reserveGradients().address, this.size, 0);
  }

  /** Adds another thread's gradients. Kernels see only their own memory, so these come over a piece at a time. */
  addGradients(others: Float32Array): void {
    expectLength("gradients", others, this.size);
    const { arena, kernels } = this.engine;
    const { address } = this.reserveGradients();
    arena.scope(() => {
      const piece = arena.allocate(CACHED_FLOATS).address;
      for (let at = 0; at < this.size; at += CACHED_FLOATS) {
        const part = others.subarray(at, at + CACHED_FLOATS);
        arena.floats(piece, CACHED_FLOATS).set(part);
        kernels.addBlock(address + at * 4, 0, piece, 0, 1, part.length, 1, true);
      }
    });
  }

  /** Gradients get their memory on first use, so inference never pays for it. */
  reserveGradients(): Block {
    if (!this.gradientBlock?.live) {
      const { arena } = this.engine;
      const start = arena.allocate(0);
      // A block each, side by side, so that a GPU can work on several at once.
      for (const { size } of this.parameters.values()) arena.allocate(paddedCount(size));
      this.gradientBlock = start;
      this.zeroGradients();
    }
    return this.gradientBlock;
  }

  gradientOf(parameter: Parameter): Tensor {
    const block = this.reserveGradients().at(parameter.address - this.start.address);
    return new Tensor(this.engine, parameter.rows, parameter.columns, block);
  }

  /** Copies of all parameters, ready for `encodeSafetensors`. */
  save(): Map<string, StoredTensor> {
    const stored = new Map<string, StoredTensor>();
    for (const [name, each] of this.parameters)
      stored.set(name, { shape: [each.rows, each.columns], data: each.read() });
    return stored;
  }

  /** Replaces every parameter, or none if any is missing or has another shape. */
  load(weights: ReadonlyMap<string, StoredTensor>): void {
    const all = [...this.parameters.values()];
    const checked = all.map(({ name, rows, columns }) => storedValues(weights, name, rows, columns));
    for (const [at, parameter] of all.entries()) parameter.view().set(checked[at]);
  }
}

function storedValues(
  weights: ReadonlyMap<string, StoredTensor>,
  name: string,
  rows: number,
  columns: number,
): Float32Array {
  const stored = weights.get(name);
  if (!stored) throw new UserError(`The weights have no tensor named ${name}`);
  const shape = stored.shape.join(" x ");
  if (shape !== `${rows} x ${columns}`) {
    throw new UserError(
      `The weights' tensor ${name} is ${shape || "a scalar"}, and the model needs ${rows} x ${columns}`,
    );
  }
  return stored.data;
}
