import { add, concatRows } from "../ops/blocks.js";
import { gatherRows, range } from "../ops/links.js";
import type { RowForm } from "../row-form.js";
import type { Tensor } from "../tensor.js";
import { Feed } from "./feed.js";
import { type Requests, RowIndex } from "./row-index.js";

/** A tensor of the recorded run, with the values that its rows have taken in the variants so far. */
export interface Table {
  readonly pool: Tensor;
  /** For each row, the bits of the groups that it depends on. */
  readonly reach: Int32Array;
  /** Where the pool has these rows, until the next call. */
  find(requests: Requests): Int32Array;
}

/** What the tables of one run share. */
export interface Plan {
  readonly words: number;
  /** A pool has room for this many variants that share nothing. */
  readonly depth: number;
  readonly forms: ReadonlyMap<Tensor, RowForm>;
  /** Those made so far, which are all that the next can read. */
  readonly tables: ReadonlyMap<Tensor, Table>;
}

/** A tensor whose rows are zero when their group is absent. With no groups, it is a constant. */
export function inputTable(tensor: Tensor, words: number, groups: ArrayLike<number> = []): Table {
  const reach = new Int32Array(tensor.rows * words);
  for (let row = 0; row < groups.length; row++) {
    if (groups[row] >= 0) reach[row * words + (groups[row] >> 5)] = 1 << groups[row];
  }
  return {
    pool: concatRows([tensor, tensor.engine.zeros(1, tensor.columns)]),
    reach,
    find: ({ absent, variants, rows }) =>
      rows.map((row, at) => {
        const word = (groups[row] ?? -1) >> 5;
        return word >= 0 && absent[variants[at] + word] & reach[row * words + word] ? tensor.rows : row;
      }),
  };
}

/** Makes the rows that it has not met, by the operations that lead to its tensor from the nearest other tables. */
export class ComputedTable implements Table {
  readonly pool: Tensor;
  readonly reach: Int32Array;
  readonly rows: number;
  /** How many rows of other tables its rows read in all. */
  links: number = 0;
  private readonly index: RowIndex;
  /** By the table that they read, with the tensor that each one adds to. */
  private readonly feeds: Map<Table, { readonly feed: Feed; readonly makes: Tensor }[]> = new Map();

  constructor(
    private readonly tensor: Tensor,
    private readonly plan: Plan,
  ) {
    this.rows = tensor.rows;
    this.pool = tensor.engine.empty(tensor.rows * plan.depth, tensor.columns);
    this.reach = new Int32Array(tensor.rows * plan.words);
    this.index = new RowIndex(plan.words, this.reach);
    const parts = new Set([tensor]);
    for (const part of parts) {
      const form = plan.forms.get(part);
      if (plan.tables.has(part)) this.connect(part, Feed.straight(part.rows), part);
      else if (form && "apply" in form) for (const input of form.inputs) parts.add(input);
      else if (form) {
        for (const [at, input] of form.inputs.entries())
          this.connect(input, new Feed(form.linksFrom(at), form.reduce), part);
      }
    }
  }

  find(requests: Requests): Int32Array {
    const { index, pool } = this;
    const { numbers, fresh } = index.number(requests);
    if (index.count > pool.rows) {
      index.clear();
      return this.find(requests);
    }
    if (fresh.rows.length === 0) return numbers;
    pool.engine.scope(() => {
      const { address, size } = this.make(fresh);
      const place = (index.count - fresh.rows.length) * pool.columns;
      pool.engine.kernels.addBlock(pool.address + place * 4, 0, address, 0, 1, size, 1, false);
    });
    return numbers;
  }

  private connect(input: Tensor, feed: Feed, makes: Tensor): void {
    const source = this.plan.tables.get(input) ?? inputTable(input, this.plan.words);
    feed.spread(this.reach, source.reach, this.plan.words);
    this.links += feed.linksInto(range(this.rows));
    this.feeds.set(source, [...(this.feeds.get(source) ?? []), { feed, makes }]);
  }

  private make(wanted: Requests): Tensor {
    const { absent, rows } = wanted;
    const made = new Map<Tensor, Tensor>();
    for (const [source, feeds] of this.feeds) {
      // One request to each table, which would otherwise double at every round of message passing.
      const places = [0];
      for (const { feed } of feeds) places.push(places[places.length - 1] + feed.linksInto(rows));
      const [variants, sources] = [0, 1].map(() => new Int32Array(places[feeds.length]));
      const needed = { absent, variants, rows: sources };
      for (const [at, { feed }] of feeds.entries()) feed.ask(wanted, needed, places[at]);
      const found = source.find(needed);
      for (const [at, { feed, makes }] of feeds.entries()) {
        const [earlier, read] = [
          made.get(makes),
          feed.read(rows, source.pool, found.subarray(places[at], places[at + 1])),
        ];
        made.set(makes, earlier ? add(earlier, read) : read);
      }
    }
    const rowsOf = (part: Tensor): Tensor => {
      const form = this.plan.forms.get(part);
      const value =
        made.get(part) ?? (form && "apply" in form ? form.apply(...form.inputs.map(rowsOf)) : gatherRows(part, rows));
      made.set(part, value);
      return value;
    };
    return rowsOf(this.tensor);
  }
}
