import type { Block } from "./arena.js";
import type { Engine } from "./engine.js";
import type { Address } from "./kernels.js";

/** A handle to a row-major float32 matrix in an engine's memory. */
export class Tensor {
  readonly size: number;

  constructor(
    readonly engine: Engine,
    readonly rows: number,
    readonly columns: number,
    private readonly block: Block,
  ) {
    this.size = rows * columns;
  }

  get address(): Address {
    return this.block.address;
  }

  get shape(): string {
    return `${this.rows} x ${this.columns}`;
  }

  /** The values in place, for reading or writing until the tensor's scope ends or, on a GPU, until its next use. */
  view(): Float32Array {
    return this.engine.arena.floats(this.address, this.size);
  }

  /** The same for reading only, which spares a GPU from having them sent back. */
  peek(): Readonly<Float32Array> {
    return this.engine.arena.floats(this.address, this.size, false);
  }

  /** A copy of the values, which outlives the scope. */
  read(): Float32Array {
    return this.peek().slice();
  }

  /** The value of a 1 x 1 tensor. */
  item(): number {
    expectShape("item", this, 1, 1);
    return this.peek()[0];
  }
}

export function expectShape(operation: string, tensor: Tensor, rows: number, columns: number): void {
  if (tensor.rows !== rows || tensor.columns !== columns) {
    throw new RangeError(`${operation} expected a ${rows} x ${columns} tensor and got ${tensor.shape}`);
  }
}

export function expectLength(what: string, values: ArrayLike<number>, length: number): void {
  if (values.length !== length) throw new RangeError(`Expected ${length} ${what} and got ${values.length}`);
}
