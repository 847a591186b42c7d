import { Arena, OutOfMemory } from "./arena.js";
import { availableBackends } from "./backends.js";
import type { Backend, Kernels } from "./kernels.js";
import { Tape, type TapeOptions } from "./tape.js";
import { expectLength, Tensor } from "./tensor.js";

export interface EngineOptions {
  /** The processor's fastest, by default. */
  backend?: Backend;
  /** Just under 4 GB, by default and at most. */
  limitBytes?: number;
}

/** When passes this small do not fit, a single function is the cause. */
const FEWEST_NODES_PER_PASS = 64;

/** One memory, the kernels over it, and the tape that is recording, if any. Use one engine per thread. */
export class Engine {
  readonly backend: Backend;
  readonly arena: Arena;
  readonly kernels: Kernels;
  tape: Tape | undefined;

  constructor(options: EngineOptions = {}) {
    this.backend = options.backend ?? availableBackends()[0];
    const limits = [options.limitBytes, this.backend.limitBytes].filter((bytes) => bytes !== undefined);
    this.arena = new Arena(Math.min(...limits));
    this.kernels = this.backend.createKernels(this.arena.memory);
    this.arena.mirror = this.kernels.mirror;
  }

  /** How many nodes to put in one pass, given the number that suits a processor's cache. */
  nodesPerPass(onProcessor: number): number {
    return Math.max(onProcessor, this.backend.nodesPerPass ?? 0);
  }

  /**
   * Runs `work` with passes of `nodes`, and anew with half as many whenever memory runs out. What a tape keeps for a
   * node differs widely between networks, and with the length of its statement.
   */
  withPasses<T>(nodes: number, work: (nodes: number) => T): T {
    try {
      return work(nodes);
    } catch (error) {
      if (!(error instanceof OutOfMemory) || nodes <= FEWEST_NODES_PER_PASS) throw error;
      return this.withPasses(Math.ceil(nodes / 2), work);
    }
  }

  /** Runs `work` with no tape, then frees its tensors. */
  scope<T>(work: () => T): T {
    return this.runWith(undefined, work);
  }

  /** Runs `work` with a tape recording its operations, then frees its tensors. */
  record<T>(options: TapeOptions, work: (tape: Tape) => T): T {
    const tape = new Tape(this, options);
    return this.runWith(tape, () => work(tape));
  }

  /** Frees everything that `work` makes except its result, unless a tape needs the intermediate values. */
  tidy(work: () => Tensor): Tensor {
    if (this.tape) return work();
    const { address, rows, columns } = this.arena.scope(() => {
      const result = work();
      this.arena.mirror?.toDevice(result.address, result.size);
      return { address: result.address, rows: result.rows, columns: result.columns };
    });
    // The result is moving down or from outside the scope, so a forward copy never overwrites what it has yet to read.
    const kept = this.empty(rows, columns);
    this.kernels.addBlock(kept.address, 0, address, 0, 1, kept.size, 1, false);
    return kept;
  }

  /** A tensor whose values are not yet set. */
  empty(rows: number, columns: number): Tensor {
    const tensor = new Tensor(this, rows, columns, this.arena.allocate(rows * columns));
    this.tape?.register(tensor);
    return tensor;
  }

  full(rows: number, columns: number, value: number): Tensor {
    const tensor = this.empty(rows, columns);
    this.kernels.fill(tensor.address, tensor.size, value);
    return tensor;
  }

  zeros(rows: number, columns: number): Tensor {
    return this.full(rows, columns, 0);
  }

  /** A copy of `values`, given row by row. */
  tensor(rows: number, columns: number, values: ArrayLike<number>): Tensor {
    expectLength(`values for a ${rows} x ${columns} tensor`, values, rows * columns);
    const tensor = this.empty(rows, columns);
    tensor.view().set(values);
    return tensor;
  }

  private runWith<T>(tape: Tape | undefined, work: () => T): T {
    const outer = this.tape;
    this.tape = tape;
    try {
      return this.arena.scope(work);
    } finally {
      this.tape = outer;
    }
  }
}
