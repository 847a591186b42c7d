import { paddedCount } from "../arena.js";
import { type Address, type Mirror, RESERVED_BYTES } from "../kernels.js";
import { MOST_RESERVED, type Queue } from "./queue.js";
import type { Values } from "./schedule.js";
import type { ShaderName } from "./shaders.js";

/** One block of the arena, and which sides have its values. A new block's are undefined, so both do. */
interface Region {
  readonly start: Address;
  readonly count: number;
  readonly end: Address;
  onHost: boolean;
  onDevice: boolean;
  /** When neither side has them: the value of every element. */
  filling: number;
  /** Replaced whenever the values may change. */
  edition: object | undefined;
  /** The last waves that write these addresses, and that use them in any way. */
  written: number;
  used: number;
}

/**
 * Keeps a buffer on the device in step with an arena, at the same addresses. A block is copied only when one side
 * needs what the other wrote, and a fill is put off, since the next kernel can often write where it would have added.
 *
 * Kernels declare each operand with `reads`, `writes` or `changes`, which give its address in words, or `addsTo`.
 * That also says which earlier commands theirs must wait for.
 */
export class DeviceMirror implements Mirror {
  private readonly number: number;
  private readonly regions: Region[] = [];
  private capacity: number = 0;
  /** The last wave that uses an address above the blocks. */
  private lastAbove: number = -1;
  // The operands that were declared for the next command.
  private inputs: Region[] = [];
  private outputs: Region[] = [];
  private readsAbove: boolean = false;

  constructor(
    private readonly queue: Queue,
    private readonly memory: WebAssembly.Memory,
  ) {
    this.number = queue.newMemory(this);
  }

  allocated(start: Address, count: number): void {
    const end = start + paddedCount(count) * 4;
    if (end > this.capacity) {
      const { byteLength } = this.memory.buffer;
      this.queue.grow(this.number, byteLength);
      this.capacity = byteLength;
    }
    if (count === 0) return;
    const [written, used] = [this.lastAbove, this.lastAbove];
    this.regions.push({
      start,
      count,
      end,
      onHost: true,
      onDevice: true,
      filling: 0,
      edition: undefined,
      written,
      used,
    });
  }

  freed(top: Address): void {
    const gone = this.regions.splice(this.firstEndingAfter(top));
    for (const { used } of gone) this.lastAbove = Math.max(this.lastAbove, used);
  }

  toHost(address: Address, count: number, mayChange: boolean): void {
    for (const region of this.regionsOf(address, count)) {
      const { start, end, onHost, onDevice, filling } = region;
      if (!onHost && onDevice) this.queue.read(this.number, start / 4, this.words(start, (end - start) / 4));
      else if (!onHost) new Float32Array(this.memory.buffer, start, (end - start) / 4).fill(filling);
      region.onHost = true;
      if (mayChange) [region.onDevice, region.edition] = [false, undefined];
    }
  }

  toDevice(address: Address, count: number): void {
    for (const region of this.regionsOf(address, count)) this.upload(region);
  }

  /** An operand lies within one block unless `count` says otherwise. */
  reads(address: Address, count: number = 1): number {
    if (address < RESERVED_BYTES) return 0;
    for (const region of this.regionsOf(address, count)) {
      this.upload(region);
      this.inputs.push(region);
    }
    // As `Engine.tidy` does, when it moves a result out of a scope that has just ended.
    this.readsAbove ||= address + count * 4 > (this.regions.at(-1)?.end ?? 0);
    return address / 4;
  }

  /** For a kernel that may read these elements, or leave some as they are. */
  changes(address: Address, count: number = 1): number {
    for (const region of this.regionsOf(address, count)) {
      this.upload(region);
      region.onHost = false;
      region.edition = undefined;
      this.outputs.push(region);
    }
    return address / 4;
  }

  /** For a kernel that sets all of these elements. Declare its inputs first, in case they are the same. */
  writes(address: Address, count: number): number {
    const region = this.wholeRegion(address, count);
    if (region) region.onDevice = true;
    return this.changes(address, count);
  }

  /** For a kernel that adds to all of these elements. False if they are all zero, and then it must set them instead. */
  addsTo(address: Address, count: number): boolean {
    const region = this.wholeRegion(address, count);
    const isZero = region !== undefined && !region.onHost && !region.onDevice && region.filling === 0;
    if (isZero) region.onDevice = true;
    this.changes(address, count);
    return !isZero;
  }

  fill(address: Address, count: number, value: number): void {
    const regions = this.regionsOf(address, count);
    const isWhole = regions.every((one) => one.start >= address && one.start + one.count * 4 <= address + count * 4);
    if (!isWhole) {
      this.run("fill", count, [count, this.changes(address, count), value]);
      return;
    }
    for (const region of regions) {
      region.onHost = region.onDevice = false;
      region.filling = value;
      region.edition = undefined;
    }
  }

  /** Indices that the host is to read, and an object that is the same for as long as they are. */
  indices(address: Address, count: number): { values: Uint32Array; edition: object } {
    this.toHost(address, count, false);
    const region = this.regions[this.firstEndingAfter(address)];
    region.edition ??= {};
    return { values: this.words(address, count), edition: region.edition };
  }

  /** Queues a command on the operands that were declared since the last. */
  run(shader: ShaderName, threads: number, values: Values): void {
    const wave = this.schedule(shader, threads, values, this.inputs, this.outputs);
    if (this.readsAbove) this.lastAbove = Math.max(this.lastAbove, wave);
    [this.inputs, this.outputs, this.readsAbove] = [[], [], false];
  }

  private schedule(shader: ShaderName, threads: number, values: Values, inputs: Region[], outputs: Region[]): number {
    let after = -1;
    for (const { written } of inputs) after = Math.max(after, written);
    for (const { used } of outputs) after = Math.max(after, used);
    const wave = this.queue.dispatch(this.number, shader, threads, values, after);
    for (const region of inputs) region.used = Math.max(region.used, wave);
    for (const region of outputs) region.used = region.written = wave;
    return wave;
  }

  private upload(region: Region): void {
    if (region.onDevice) return;
    const { start, end, onHost, filling } = region;
    const size = (end - start) / 4;
    if (!onHost) this.schedule("fill", size, [size, start / 4, filling], [], [region]);
    for (let done = 0; onHost && done < size; done += MOST_RESERVED) {
      const count = Math.min(MOST_RESERVED, size - done);
      const place = this.queue.reserve(count);
      this.queue.feed.set(this.words(start + done * 4, count), place);
      this.schedule("receive", count, [count, start / 4 + done, place], [], [region]);
    }
    region.onDevice = true;
  }

  private words(address: Address, count: number): Uint32Array {
    return new Uint32Array(this.memory.buffer, address, count);
  }

  private wholeRegion(address: Address, count: number): Region | undefined {
    const region = this.regions[this.firstEndingAfter(address)];
    return region?.start === address && count >= region.count && address + count * 4 <= region.end ? region : undefined;
  }

  private regionsOf(address: Address, count: number): Region[] {
    if (count === 0) return [];
    const first = this.firstEndingAfter(address);
    let past = first;
    while (past < this.regions.length && this.regions[past].start < address + count * 4) past++;
    return this.regions.slice(first, past);
  }

  private firstEndingAfter(address: Address): number {
    let [low, high] = [0, this.regions.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.regions[middle].end > address) high = middle;
      else low = middle + 1;
    }
    return low;
  }
}
