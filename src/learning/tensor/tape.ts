import type { Random } from "../../base/random.js";
import type { Engine } from "./engine.js";
import { Parameter, type ParameterStore } from "./parameters.js";
import type { RowForm } from "./row-form.js";
import { expectLength, expectShape, Tensor } from "./tensor.js";
import type { Tracer } from "./tracer.js";

/**
 * All three rules send a multiplier backwards through the same operations. A value's attribution is its multiplier
 * times the value (LRP) or times its difference from the reference run (DeepLIFT). In this form a linear
 * operation has one rule for all three, and only nonlinear ones tell them apart.
 */
export type Rule = "gradient" | "lrp" | "deeplift";

export interface TapeOptions {
  /** "gradient" by default. */
  rule?: Rule;
  /** The parameters whose gradients are wanted. All others are frozen and cost nothing. */
  train?: ParameterStore;
  /** Turns dropout on. */
  random?: Random;
  /** LRP's gamma, 0 by default, or a function of a weight matrix's name and of how often the run has used it before. */
  gamma?: number | ((name: string, use: number) => number);
  tracer?: Tracer;
}

/** Adds to the multipliers of an operation's inputs, given its output's. */
export type Backward = (upstream: Tensor, tape: Tape) => void;

export class Tape {
  readonly rule: Rule;
  private readonly steps: { output: Tensor; backward: Backward }[] = [];
  private readonly tracked = new Set<Tensor>();
  private readonly multipliers = new Map<Tensor, Tensor>();
  private readonly forms = new Map<Tensor, RowForm>();
  private readonly uses = new Map<Tensor, number>();
  // DeepLIFT pairs the tensors of its two runs by the order in which they were made.
  private readonly made: Tensor[] = [];
  private readonly choices: unknown[] = [];
  private references: Map<Tensor, Tensor> | undefined;
  private replay: { tensors: number; choices: number } | undefined;

  constructor(
    private readonly engine: Engine,
    readonly options: TapeOptions,
  ) {
    this.rule = options.rule ?? "gradient";
    if (options.train && this.rule !== "gradient") throw new Error(`Cannot train with the ${this.rule} rule`);
    options.train?.reserveGradients();
  }

  /** Asks for a tensor's gradient or attribution. Call it before the tensor is used. */
  watch(tensor: Tensor): Tensor {
    if (!this.replay) this.tracked.add(tensor);
    return tensor;
  }

  /**
   * Runs DeepLIFT's reference pass. `work` must make the same tensors, inputs included, in the same order as
   * everything recorded so far. It reuses the first run's selections, such as top-k's.
   */
  reference<T>(work: () => T): T {
    if (this.rule !== "deeplift") throw new Error(`The ${this.rule} rule has no reference run`);
    const replay = { tensors: 0, choices: 0 };
    this.references = new Map();
    this.replay = replay;
    try {
      const result = work();
      if (replay.tensors !== this.made.length) throw new Error("The reference run made fewer tensors than the first");
      return result;
    } finally {
      this.replay = undefined;
    }
  }

  /**
   * Sends `seed` (all ones by default) back from `output`. Trained parameters add to their store's gradients;
   * every other tensor's result is replaced. With `until`, the pass stops once that tensor's result is complete.
   */
  backward(output: Tensor, seed?: ArrayLike<number>, until?: Tensor): void {
    if (!this.wants(output)) throw new Error("The output depends on no watched tensor or trained parameter");
    if (seed) expectLength("seed values", seed, output.size);
    this.multipliers.clear();
    const start = this.sink(output).view();
    for (let at = 0; at < start.length; at++) start[at] += seed ? seed[at] : 1;
    for (let at = this.steps.length - 1; at >= 0; at--) {
      const step = this.steps[at];
      if (step.output === until) break;
      const upstream = this.multipliers.get(step.output);
      if (upstream) step.backward(upstream, this);
    }
  }

  /** A copy of the gradient, or of the rule's multiplier, of a watched tensor or one computed from it. */
  gradient(tensor: Tensor): Float32Array {
    if (!this.wants(tensor)) throw new Error("The tensor has no gradient: watch it before it is used");
    return this.sink(tensor).read();
  }

  /** Each element's share of the output: relevance (LRP), contribution (DeepLIFT) or gradient times input. */
  attribution(tensor: Tensor): Float32Array {
    const values = tensor.peek();
    const base = this.rule === "deeplift" ? this.referenceOf(tensor).peek() : undefined;
    return this.gradient(tensor).map((multiplier, at) => multiplier * (values[at] - (base ? base[at] : 0)));
  }

  /**
   * The form of each tensor that was computed from a watched one. Undefined if one has none, or if the run chose by its
   * values, since another input might then take other operations.
   */
  rowForms(): ReadonlyMap<Tensor, RowForm> | undefined {
    const forms = new Map<Tensor, RowForm>();
    for (const { output } of this.steps) {
      const form = this.forms.get(output);
      if (!form) return undefined;
      forms.set(output, form);
    }
    return this.choices.length === 0 ? forms : undefined;
  }

  // The rest is for writing operations.

  register(tensor: Tensor): void {
    if (this.rule !== "deeplift") return;
    if (!this.replay) {
      this.made.push(tensor);
      return;
    }
    const twin = this.made[this.replay.tensors++];
    if (!twin) throw new Error("The reference run made more tensors than the first");
    expectShape("The reference run", tensor, twin.rows, twin.columns);
    this.references?.set(twin, tensor);
  }

  push(output: Tensor, inputs: readonly (Tensor | undefined)[], backward: Backward): void {
    if (this.replay || !inputs.some((input) => input && this.wants(input))) return;
    this.tracked.add(output);
    this.steps.push({ output, backward });
  }

  describe(output: Tensor, form: RowForm): void {
    this.forms.set(output, form);
  }

  wants(tensor: Tensor): boolean {
    return this.tracked.has(tensor) || this.trains(tensor);
  }

  /** Where a tensor's multiplier accumulates. An operation that overwrites all of it need not have it cleared. */
  sink(tensor: Tensor, clear: boolean = true): Tensor {
    if (this.trains(tensor)) return tensor.store.gradientOf(tensor);
    let sink = this.multipliers.get(tensor);
    if (!sink) {
      sink = this.scratch(tensor.rows, tensor.columns);
      if (clear) this.engine.kernels.fill(sink.address, sink.size, 0);
      this.multipliers.set(tensor, sink);
    }
    return sink;
  }

  /** Uncleared working space that is no part of the recorded run. */
  scratch(rows: number, columns: number): Tensor {
    return new Tensor(this.engine, rows, columns, this.engine.arena.allocate(rows * columns));
  }

  /** The same tensor in the reference run. One made before the tape is its own reference. */
  referenceOf(tensor: Tensor): Tensor {
    if (!this.references) throw new Error("DeepLIFT needs a reference run: call tape.reference first");
    return this.references.get(tensor) ?? tensor;
  }

  /** Makes a discrete choice, or in the reference run repeats the first run's. */
  choose<T>(decide: () => T): T {
    if (this.replay) return this.choices[this.replay.choices++] as T;
    const choice = decide();
    this.choices.push(choice);
    return choice;
  }

  /** LRP's gamma for this use of a weight matrix. Constant matrices, such as those that sum columns, get none. */
  nextGamma(weight: Tensor): number {
    const { gamma = 0 } = this.options;
    if (this.rule !== "lrp" || !(weight instanceof Parameter)) return 0;
    const use = this.uses.get(weight) ?? 0;
    this.uses.set(weight, use + 1);
    return typeof gamma === "number" ? gamma : gamma(weight.name, use);
  }

  private trains(tensor: Tensor): tensor is Parameter {
    return tensor instanceof Parameter && tensor.store === this.options.train;
  }
}

/** Puts an operation on the tape, if one is recording and wants any of its inputs. */
export function recorded(output: Tensor, inputs: readonly (Tensor | undefined)[], backward: Backward): Tensor {
  output.engine.tape?.push(output, inputs, backward);
  return output;
}
