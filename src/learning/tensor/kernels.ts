/** A byte offset into an engine's memory, as an unsigned number that may exceed 2^31. Zero means "none". */
export type Address = number;

export const PAGE_BYTES: number = 65_536;
/** One page short of 4 GB, so that the end of every block is still a 32-bit number. */
export const MAXIMUM_PAGES: number = 65_535;
/** The start of memory belongs to the kernels, as scratch space. */
export const RESERVED_BYTES: number = 1 << 20;

export const Activation = { relu: 0, tanh: 1, sigmoid: 2, exp: 3 } as const;
export type Activation = (typeof Activation)[keyof typeof Activation];

/**
 * The numeric routines, on row-major float32 matrices and uint32 indices. Sizes and strides count elements.
 *
 * A kernel may read up to 64 bytes past an operand but never writes outside its result. In a forward kernel,
 * the arithmetic for one row must not depend on the row's position or on the number of rows.
 */
export interface Kernels {
  /**
   * C (m x n) = start + A (m x k) B (k x n), where start is C when accumulating, else the row `bias`, else zero.
   * A transposed operand is stored as k x m or n x k.
   */
  gemm(
    c: Address,
    a: Address,
    b: Address,
    m: number,
    n: number,
    k: number,
    transposeA: boolean,
    transposeB: boolean,
    bias: Address,
    accumulate: boolean,
  ): void;
  fill(out: Address, count: number, value: number): void;
  /** out (+)= factor x, in rising order, so x may overlap out from above. With `outStride` zero it sums the rows. */
  addBlock(
    out: Address,
    outStride: number,
    x: Address,
    xStride: number,
    rows: number,
    columns: number,
    factor: number,
    accumulate: boolean,
  ): void;
  /** out (+)= factor a b, element by element. */
  multiply(out: Address, a: Address, b: Address, count: number, factor: number, accumulate: boolean): void;
  activate(kind: Activation, out: Address, x: Address, count: number): void;
  /** dx += dy times the slope where the activation gave y. */
  activateGradient(kind: Activation, dx: Address, dy: Address, y: Address, count: number): void;
  /** out += x / (1 - rate) for the elements that `seed` keeps. */
  dropout(out: Address, x: Address, count: number, rate: number, seed: number): void;
  /** For each link in order: row targets[i] of out += weights[i] times row sources[i] of x. Weights are optional. */
  gatherScatter(
    out: Address,
    x: Address,
    width: number,
    targets: Address,
    sources: Address,
    weights: Address,
    count: number,
  ): void;
  /** out[i] += weights[i] times the dot product of row targets[i] of y and row sources[i] of x. */
  linkDots(
    out: Address,
    y: Address,
    x: Address,
    width: number,
    targets: Address,
    sources: Address,
    weights: Address,
    count: number,
  ): void;
  /** The next GRU state from the two projections, each rows x (3 width) in the order reset, update, candidate. */
  gru(out: Address, input: Address, hidden: Address, state: Address, rows: number, width: number): void;
  /** Recomputes the gates, overwrites dInput and dHidden, and adds to dState. */
  gruGradient(
    dInput: Address,
    dHidden: Address,
    dState: Address,
    dOut: Address,
    input: Address,
    hidden: Address,
    state: Address,
    rows: number,
    width: number,
  ): void;
  sumSquares(x: Address, count: number): number;
  /**
   * With g = gradientScale gradient + l2 value, updates the running mean and square of g, and sets
   * value = shrink value - stepSize mean / (sqrt(square) + epsilon).
   */
  adam(
    values: Address,
    gradients: Address,
    means: Address,
    squares: Address,
    count: number,
    gradientScale: number,
    l2: number,
    shrink: number,
    beta1: number,
    beta2: number,
    stepSize: number,
    epsilon: number,
  ): void;
}

export interface Backend {
  readonly name: string;
  /**
   * Kernels over this memory. It is shared, so it grows in place: its base address never moves and views of it stay
   * valid. A back end may take another's kernels and replace only some of them.
   */
  createKernels(memory: WebAssembly.Memory): Kernels;
}
