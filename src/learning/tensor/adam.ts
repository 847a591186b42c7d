import { UserError } from "../../base/errors.js";
import type { ParameterStore } from "./parameters.js";
import type { Tensor } from "./tensor.js";

export interface AdamOptions {
  rate: number;
  beta1?: number;
  beta2?: number;
  epsilon?: number;
  /** Adds this multiple of each weight to its gradient, as PyTorch's Adam does. */
  weightDecay?: number;
  /** Shrinks the weights directly instead (AdamW). */
  decoupled?: boolean;
  /** Scales the gradients down when their joint norm exceeds this. */
  clipNorm?: number;
  /** The stretch of the store's flat blocks to change, if not all of them. */
  part?: { readonly start: number; readonly end: number };
}

export interface AdamState {
  steps: number;
  rate: number;
  means: Float32Array;
  squares: Float32Array;
}

export class Adam {
  rate: number;
  private steps: number = 0;
  private readonly start: number;
  private readonly size: number;
  private readonly means: Tensor;
  private readonly squares: Tensor;

  /** Create it once the store has all its parameters. */
  constructor(
    private readonly store: ParameterStore,
    private readonly options: AdamOptions,
  ) {
    this.rate = options.rate;
    const { start, end } = options.part ?? { start: 0, end: store.size };
    [this.start, this.size] = [start, end - start];
    store.reserveGradients();
    this.means = store.engine.zeros(1, this.size);
    this.squares = store.engine.zeros(1, this.size);
  }

  /**
   * Applies the store's gradients times `scale`, clears them, and returns their norm before clipping.
   * If that norm is not finite, the weights and the optimiser's state are left as they were.
   */
  step(scale: number = 1): number {
    const { beta1 = 0.9, beta2 = 0.999, epsilon = 1e-8, weightDecay = 0, decoupled, clipNorm } = this.options;
    const { store, size } = this;
    const { engine } = store;
    const [values, gradients] = [store, store.reserveGradients()].map(({ address }) => address + this.start * 4);
    const norm = Math.abs(scale) * Math.sqrt(engine.kernels.sumSquares(gradients, size));
    if (Number.isFinite(norm)) {
      this.steps++;
      const clip = clipNorm !== undefined && norm > clipNorm ? clipNorm / norm : 1;
      // Both bias corrections are folded into the step size and epsilon.
      const correction = Math.sqrt(1 - beta2 ** this.steps);
      engine.kernels.adam(
        values,
        gradients,
        this.means.address,
        this.squares.address,
        size,
        scale * clip,
        decoupled ? 0 : weightDecay,
        decoupled ? 1 - this.rate * weightDecay : 1,
        beta1,
        beta2,
        (this.rate * correction) / (1 - beta1 ** this.steps),
        epsilon * correction,
      );
    }
    store.zeroGradients();
    return norm;
  }

  save(): AdamState {
    return { steps: this.steps, rate: this.rate, means: this.means.read(), squares: this.squares.read() };
  }

  restore(state: AdamState): void {
    if (state.means.length !== this.size || state.squares.length !== this.size) {
      throw new UserError("The optimiser's saved state belongs to a model of another size");
    }
    this.steps = state.steps;
    this.rate = state.rate;
    this.means.view().set(state.means);
    this.squares.view().set(state.squares);
  }
}
