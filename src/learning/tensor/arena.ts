import { outOfAddressSpace } from "../../base/address-space.js";
import { UserError } from "../../base/errors.js";
import { type Address, MAXIMUM_PAGES, type Mirror, PAGE_BYTES, RESERVED_BYTES } from "./kernels.js";

const ALIGNMENT = 64;
/** Kernels may read this far past the last block. */
const SLACK = 64;

/** Nothing has changed but what the work so far wrote, so it can be tried again in smaller parts. */
export class OutOfMemory extends UserError {
  constructor(shortage: string, options?: ErrorOptions) {
    super(`Out of memory for tensors: ${shortage}; use a smaller batch or model`, options);
  }
}

/** Memory that is valid until the scope in which it was allocated ends. */
export class Block {
  constructor(
    private readonly start: Address,
    private readonly owner: { readonly open: boolean },
  ) {}

  get live(): boolean {
    return this.owner.open;
  }

  get address(): Address {
    if (!this.owner.open) throw new Error("A tensor was used after its scope ended; read it inside the scope");
    return this.start;
  }

  /** The part of this block that begins `bytes` into it. */
  at(bytes: number): Block {
    return new Block(this.start + bytes, this.owner);
  }
}

/** The number of 4-byte elements that a block of `count` occupies. */
export function paddedCount(count: number): number {
  return (Math.ceil((count * 4) / ALIGNMENT) * ALIGNMENT) / 4;
}

/** A stack allocator over one WebAssembly memory. */
export class Arena {
  readonly memory: WebAssembly.Memory;
  /** Set before the first allocation, if at all. */
  mirror: Mirror | undefined;
  private buffer: ArrayBufferLike;
  private readonly limitPages: number;
  private top: Address = RESERVED_BYTES;
  private current: { open: boolean } = { open: true };

  constructor(limitBytes: number = Number.POSITIVE_INFINITY) {
    const initial = RESERVED_BYTES / PAGE_BYTES + 1;
    this.limitPages = Math.max(initial, Math.min(MAXIMUM_PAGES, Math.floor(limitBytes / PAGE_BYTES)));
    try {
      this.memory = new WebAssembly.Memory({ initial, maximum: this.limitPages, shared: true });
    } catch (cause) {
      throw outOfAddressSpace(cause);
    }
    this.buffer = this.memory.buffer;
  }

  get usedBytes(): number {
    return this.top - RESERVED_BYTES;
  }

  /** Room for `count` 4-byte elements, not cleared. */
  allocate(count: number): Block {
    if (!Number.isInteger(count) || count < 0) throw new RangeError(`Cannot allocate ${count} elements`);
    const end = this.top + paddedCount(count) * 4;
    if (end + SLACK > this.buffer.byteLength) this.grow(end + SLACK);
    this.mirror?.allocated(this.top, count);
    const block = new Block(this.top, this.current);
    this.top = end;
    return block;
  }

  /** Frees whatever `work` allocates when it returns or throws. `work` must be synchronous. */
  scope<T>(work: () => T): T {
    const { top, current } = this;
    const inner = { open: true };
    this.current = inner;
    try {
      return work();
    } finally {
      inner.open = false;
      this.current = current;
      this.top = top;
      this.mirror?.freed(top);
    }
  }

  /** With a mirror, a view is good only until a kernel next uses its block. */
  floats(address: Address, count: number, mayChange: boolean = true): Float32Array {
    this.mirror?.toHost(address, count, mayChange);
    return new Float32Array(this.buffer, address, count);
  }

  indices(address: Address, count: number): Uint32Array {
    this.mirror?.toHost(address, count, true);
    return new Uint32Array(this.buffer, address, count);
  }

  private grow(bytes: number): void {
    const pages = this.buffer.byteLength / PAGE_BYTES;
    const needed = Math.ceil(bytes / PAGE_BYTES);
    try {
      this.memory.grow(Math.max(needed, Math.min(this.limitPages, pages * 2)) - pages);
    } catch (cause) {
      if (needed <= this.limitPages) throw outOfAddressSpace(cause);
      const megabytes = (count: number): number => Math.ceil((count * PAGE_BYTES) / 2 ** 20);
      throw new OutOfMemory(`${megabytes(needed)} MB needed, and the limit is ${megabytes(this.limitPages)} MB`, {
        cause,
      });
    }
    this.buffer = this.memory.buffer;
  }
}
