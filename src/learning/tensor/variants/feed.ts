import { Links, propagate, range } from "../ops/links.js";
import type { LinkList, RowMix } from "../row-form.js";
import type { Tensor } from "../tensor.js";
import type { Requests } from "./row-index.js";

/** The links by which one tensor reads another, in order of their targets. */
export class Feed {
  /** Row r has the links from `starts[r]` up to `starts[r + 1]`. */
  private readonly starts: Int32Array;
  private readonly sources: Int32Array;
  private readonly slots: Int32Array | undefined;
  private readonly weights: Float32Array | undefined;
  private readonly slotCount: number | undefined;

  constructor(
    { outputRows, sources, targets, slots, weights, slotCount }: LinkList,
    private readonly reduce?: RowMix["reduce"],
  ) {
    const starts = new Int32Array(outputRows + 1);
    for (let link = 0; link < targets.length; link++) starts[targets[link] + 1]++;
    for (let row = 0; row < outputRows; row++) starts[row + 1] += starts[row];
    // A row's links keep their order, so that its sum rounds as before.
    const order = range(targets.length).sort((a, b) => targets[a] - targets[b] || a - b);
    this.starts = starts;
    this.sources = order.map((link) => sources[link]);
    this.slots = slots && order.map((link) => slots[link]);
    this.weights = weights && Float32Array.from(order, (link) => weights[link]);
    this.slotCount = slotCount;
  }

  /** Each row reads the same row. */
  static straight(rows: number): Feed {
    return new Feed({ inputRows: rows, outputRows: rows, sources: range(rows), targets: range(rows) });
  }

  /** Adds to each row's bits those of its sources. */
  spread(to: Int32Array, from: Int32Array, words: number): void {
    const { starts, sources } = this;
    for (let row = 0; row + 1 < starts.length; row++) {
      for (let link = starts[row]; link < starts[row + 1]; link++) {
        for (let word = 0; word < words; word++) to[row * words + word] |= from[sources[link] * words + word];
      }
    }
  }

  linksInto(rows: Int32Array): number {
    let count = 0;
    for (let at = 0; at < rows.length; at++) count += this.starts[rows[at] + 1] - this.starts[rows[at]];
    return count;
  }

  /** Writes to `needed`, from `place` on, the source of each link into the wanted rows. */
  ask({ variants, rows }: Requests, needed: Requests, place: number): void {
    const { starts, sources } = this;
    for (let at = 0, next = place; at < rows.length; at++) {
      for (let link = starts[rows[at]]; link < starts[rows[at] + 1]; link++, next++) {
        needed.variants[next] = variants[at];
        needed.rows[next] = sources[link];
      }
    }
  }

  /** The wanted rows, given where `pool` has what `ask` asked for. */
  read(rows: Int32Array, pool: Tensor, sources: Int32Array): Tensor {
    const { starts, slotCount, reduce } = this;
    const targets = new Int32Array(sources.length);
    const slots = this.slots && new Int32Array(sources.length);
    const weights = this.weights && new Float32Array(sources.length);
    const offsets = new Int32Array(rows.length + 1);
    for (let at = 0, next = 0; at < rows.length; at++) {
      for (let link = starts[rows[at]]; link < starts[rows[at] + 1]; link++, next++) {
        targets[next] = reduce ? next : at;
        if (slots && this.slots) slots[next] = this.slots[link];
        if (weights && this.weights) weights[next] = this.weights[link];
      }
      offsets[at + 1] = next;
    }
    const outputRows = reduce ? sources.length : rows.length;
    const list = { inputRows: pool.rows, outputRows, sources, targets, slots, slotCount, weights };
    const read = propagate(pool, new Links(pool.engine, list));
    return reduce ? reduce(read, offsets) : read;
  }
}
