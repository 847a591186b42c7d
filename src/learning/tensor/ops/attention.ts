import type { Engine } from "../engine.js";
import { Activation, type Address } from "../kernels.js";
import { recorded } from "../tape.js";
import { expectLength, expectShape, type Tensor } from "../tensor.js";
import { type Offsets, segmentCount } from "./segments.js";

/** Queries to a tile. More of them score more keys that lie outside their windows; fewer mean more kernel calls. */
const TILE_QUERIES = 32;

export interface AttentionOptions {
  heads: number;
  /**
   * A row attends to this many rows on either side, and to its sequence's first row. That row is global: it attends to
   * them all. Time and memory are then linear in the length. By default every row attends to its whole sequence.
   */
  window?: number;
  /** The queries, and so the result, have one row for each sequence, which stands for its first row. */
  firstOnly?: boolean;
  /** Receives the attention that each row gets from its sequence's first row, averaged over the heads. */
  globalWeights?: Float32Array;
}

interface Stretch {
  readonly start: number;
  readonly count: number;
}

/** Some neighbouring queries and all the keys that any of them may see: a problem for dense matrix products. */
interface Tile {
  readonly queries: Stretch;
  /** In a windowed tile, the global row and then the others. */
  readonly keys: readonly Stretch[];
  readonly keyCount: number;
  readonly window: number | undefined;
  /** Whether the first query is its sequence's first row. */
  readonly leads: boolean;
}

function planTiles(offsets: Offsets, rows: number, { window, firstOnly }: AttentionOptions): Tile[] {
  const tiles: Tile[] = [];
  for (let sequence = 0, count = segmentCount(offsets, rows); sequence < count; sequence++) {
    const [first, end] = [offsets[sequence], offsets[sequence + 1]];
    const whole = { keys: [{ start: first, count: end - first }], keyCount: end - first, window: undefined };
    if (firstOnly && first === end) throw new RangeError(`Sequence ${sequence} has no first row to attend from`);
    if (first === end) continue;
    if (firstOnly || window !== undefined) {
      tiles.push({ ...whole, queries: { start: firstOnly ? sequence : first, count: 1 }, leads: true });
    }
    if (firstOnly) continue;
    for (let start = window === undefined ? first : first + 1; start < end; start += TILE_QUERIES) {
      const queries = { start, count: Math.min(TILE_QUERIES, end - start) };
      if (window === undefined) {
        tiles.push({ ...whole, queries, leads: start === first });
        continue;
      }
      const from = Math.max(first + 1, start - window);
      const near = { start: from, count: Math.min(end, start + queries.count + window) - from };
      tiles.push({ queries, keys: [{ start: first, count: 1 }, near], keyCount: 1 + near.count, window, leads: false });
    }
  }
  return tiles;
}

/** Room for one head's columns of some rows, side by side as the matrix product needs them. */
class HeadRows {
  readonly address: Address;

  constructor(
    private readonly engine: Engine,
    rows: number,
    private readonly width: number,
  ) {
    this.address = engine.arena.allocate(rows * width).address;
  }

  load(x: Tensor, head: number, stretches: readonly Stretch[], factor: number = 1): void {
    const { width } = this;
    let here = this.address;
    for (const { start, count } of stretches) {
      const there = x.address + (start * x.columns + head * width) * 4;
      this.engine.kernels.addBlock(here, width, there, x.columns, count, width, factor, false);
      here += count * width * 4;
    }
  }

  addTo(x: Tensor, head: number, stretches: readonly Stretch[]): void {
    const { width } = this;
    let here = this.address;
    for (const { start, count } of stretches) {
      const there = x.address + (start * x.columns + head * width) * 4;
      this.engine.kernels.addBlock(there, x.columns, here, width, count, width, 1, true);
      here += count * width * 4;
    }
  }
}

/** Turns each query's scores into weights, in place: a softmax over the keys that it sees, and zero for the rest. */
function softmaxTile(engine: Engine, address: Address, { queries, keys, keyCount, window }: Tile): void {
  let scores = engine.arena.floats(address, queries.count * keyCount);
  // A query sees column 0, and the columns within `reach` of its own.
  const reach = window ?? keyCount;
  const firstOwn = window === undefined ? 0 : 1 + queries.start - keys[1].start;
  for (let row = 0, base = 0; row < queries.count; row++, base += keyCount) {
    const from = base + Math.max(1, firstOwn + row - reach);
    const to = base + Math.min(keyCount, firstOwn + row + reach + 1);
    let largest = scores[base];
    for (let at = from; at < to; at++) if (scores[at] > largest) largest = scores[at];
    scores[base] -= largest;
    for (let at = from; at < to; at++) scores[at] -= largest;
  }
  engine.kernels.activate(Activation.exp, address, address, scores.length);
  scores = engine.arena.floats(address, scores.length);
  for (let row = 0, base = 0; row < queries.count; row++, base += keyCount) {
    const from = base + Math.max(1, firstOwn + row - reach);
    const to = base + Math.min(keyCount, firstOwn + row + reach + 1);
    let sum = scores[base];
    for (let at = from; at < to; at++) sum += scores[at];
    const share = 1 / sum;
    scores[base] *= share;
    for (let at = base + 1; at < from; at++) scores[at] = 0;
    for (let at = from; at < to; at++) scores[at] *= share;
    for (let at = to; at < base + keyCount; at++) scores[at] = 0;
  }
}

/**
 * Multi-head scaled dot-product attention within each segment of the rows. A head takes an equal share of the columns.
 * It has only a gradient, and no rule for LRP or DeepLIFT.
 */
export function attend(q: Tensor, k: Tensor, v: Tensor, offsets: Offsets, options: AttentionOptions): Tensor {
  const { engine, rows, columns } = k;
  const { kernels, arena } = engine;
  const { heads, window, firstOnly, globalWeights } = options;
  const width = columns / heads;
  if (!(Number.isInteger(heads) && heads > 0 && Number.isInteger(width))) {
    throw new RangeError(`Cannot share ${columns} columns among ${heads} heads`);
  }
  if (window !== undefined && !(Number.isInteger(window) && window >= 0)) {
    throw new RangeError(`An attention window must be a whole number of rows, not ${window}`);
  }
  expectShape("attend", q, firstOnly ? offsets.length - 1 : rows, columns);
  expectShape("attend", v, rows, columns);
  if (globalWeights) expectLength("global weights", globalWeights.fill(0), rows);

  const tiles = planTiles(offsets, rows, options);
  const mostKeys = tiles.reduce((most, tile) => Math.max(most, tile.keyCount), 0);
  const mostScores = tiles.reduce((most, tile) => Math.max(most, tile.queries.count * tile.keyCount), 0);
  const [queryRows, keyRows] = [new HeadRows(engine, TILE_QUERIES, width), new HeadRows(engine, mostKeys, width)];
  const temperature = 1 / Math.sqrt(width);
  // The backward pass needs every tile's weights. Without one, the tiles take turns in the same space.
  const shared = engine.tape ? undefined : arena.allocate(mostScores);
  const stored = tiles.map(({ queries, keyCount }) =>
    Array.from({ length: heads }, () => (shared ?? arena.allocate(queries.count * keyCount)).address),
  );
  const eachTile = (work: (tile: Tile, head: number, weights: Address) => void): void => {
    for (const [at, tile] of tiles.entries())
      for (let head = 0; head < heads; head++) work(tile, head, stored[at][head]);
  };

  const y = engine.zeros(q.rows, columns);
  eachTile((tile, head, weights) => {
    const { queries, keys, keyCount } = tile;
    queryRows.load(q, head, [queries], temperature);
    keyRows.load(k, head, keys);
    kernels.gemm(weights, queryRows.address, keyRows.address, queries.count, keyCount, width, false, true, 0, false);
    softmaxTile(engine, weights, tile);
    keyRows.load(v, head, keys);
    kernels.gemm(queryRows.address, weights, keyRows.address, queries.count, width, keyCount, false, false, 0, false);
    queryRows.addTo(y, head, [queries]);
    if (!globalWeights || !tile.leads) return;
    const paid = arena.floats(weights, keyCount);
    for (let at = 0; at < keyCount; at++) globalWeights[keys[0].start + at] += paid[at] / heads;
  });

  return recorded(y, [q, k, v], (dy, tape) => {
    if (tape.rule !== "gradient") throw new Error(`Self-attention has no ${tape.rule} rule`);
    const [dq, dk, dv] = [q, k, v].map((input) => tape.sink(input));
    const [dScores, products, means] = [mostScores, mostScores, TILE_QUERIES].map((n) => tape.scratch(1, n).address);
    const ones = tape.scratch(1, mostKeys).address;
    kernels.fill(ones, mostKeys, 1);
    eachTile(({ queries, keys, keyCount: n }, head, weights) => {
      const m = queries.count;
      queryRows.load(dy, head, [queries]);
      kernels.gemm(keyRows.address, weights, queryRows.address, n, width, m, true, false, 0, false);
      keyRows.addTo(dv, head, keys);

      // The softmax's gradient: each weight times how far its own gradient lies above the weighted mean of its row's.
      keyRows.load(v, head, keys);
      kernels.gemm(dScores, queryRows.address, keyRows.address, m, n, width, false, true, 0, false);
      kernels.multiply(products, dScores, weights, m * n, -1, false);
      kernels.gemm(means, products, ones, m, 1, n, false, false, 0, false);
      kernels.gemm(dScores, means, ones, m, n, 1, false, false, 0, true);
      kernels.multiply(products, dScores, weights, m * n, temperature, false);

      keyRows.load(k, head, keys);
      kernels.gemm(queryRows.address, products, keyRows.address, m, width, n, false, false, 0, false);
      queryRows.addTo(dq, head, [queries]);
      queryRows.load(q, head, [queries]);
      kernels.gemm(keyRows.address, products, queryRows.address, n, width, m, true, false, 0, false);
      keyRows.addTo(dk, head, keys);
    });
  });
}
