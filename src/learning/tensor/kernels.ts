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
  /** Present when the kernels work on a copy of the memory. */
  readonly mirror?: Mirror;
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
  /**
   * Row w of out = each column's maximum over the rows of x from starts[w] up to ends[w], or zero if there are none.
   * A NaN wins. Neither starts nor ends may fall from one window to the next.
   */
  windowMax(out: Address, x: Address, width: number, starts: Address, ends: Address, windows: number): void;
  /**
   * dx += dy at the elements of x that equal their window's maximum y, shared evenly in a tie. `shares` is working
   * space of y's size. Only kernels with a mirror need it, to spare copying x and dx.
   */
  windowMaxGradient?(
    dx: Address,
    shares: Address,
    dy: Address,
    x: Address,
    y: Address,
    rows: number,
    width: number,
    starts: Address,
    ends: Address,
    windows: number,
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

/** A copy of an engine's memory on a device. The arena tells it of each block, and of each access by the host. */
export interface Mirror {
  allocated(start: Address, count: number): void;
  /** All blocks from `top` up are gone. */
  freed(top: Address): void;
  /** Brings the host's copy of these elements up to date. */
  toHost(address: Address, count: number, mayChange: boolean): void;
  toDevice(address: Address, count: number): void;
}

export interface Backend {
  readonly name: string;
  /** The most memory that an engine can have, where that is less than usual. */
  readonly limitBytes?: number;
  /** How many nodes a pass needs to keep the device busy, where that is more than a processor's cache holds. */
  readonly nodesPerPass?: number;
  /**
   * Kernels over this memory. It is shared, so it grows in place: its base address never moves and views of it stay
   * valid. A back end may take another's kernels and replace only some of them.
   */
  createKernels(memory: WebAssembly.Memory): Kernels;
}
