import { gatherRows } from "../ops/links.js";
import type { RowForm } from "../row-form.js";
import type { Tensor } from "../tensor.js";
import { ComputedTable, inputTable, type Table } from "./tables.js";

/** The output's first row for each set of absent groups, whose rows of the input are then zero. */
export type Variants = (absent: readonly Iterable<number>[]) => Float32Array;

export interface Recording {
  readonly input: Tensor;
  readonly output: Tensor;
  /** From `tape.rowForms`, with the input watched. */
  readonly forms: ReadonlyMap<Tensor, RowForm>;
  /** Each input row's group, or a negative number for a row that is always there. */
  readonly groups: Int32Array;
}

/** The room for remembered rows and their keys. A table that has filled its share starts again. */
const POOL_BYTES = 2 ** 28;
const MOST_DEPTH = 1024;
/** Most rows are remembered, so a pass can take more of them than a processor's cache would hold. */
const ROWS_PER_PASS = 16_384;
/** Looking a row up takes about as long as this many multiplications. */
const LOOKUP_COST = 5000;

/** A variant's likely time as a share of a plain run's. A row is new about as often as a group reaches it. */
function costOf(tables: readonly ComputedTable[], groups: number, arithmetic: number): number {
  let [reached, rows, links] = [0, 0, 0];
  for (const table of tables) {
    for (let bits of table.reach) for (; bits !== 0; bits &= bits - 1) reached++;
    rows += table.rows;
    links += table.links;
  }
  return (reached / (rows * groups)) * (1 + (links * LOOKUP_COST) / arithmetic);
}

/**
 * Repeats a recorded run on variants of its input, bit for bit, and computes a row only when the groups that reach it
 * differ from those of every earlier variant. It lasts until the present scope ends.
 * Undefined if the run is too large, or if this would take more than `mostCost` of the time of plain runs.
 */
export function variantsOf({ input, output, forms, groups }: Recording, mostCost: number = 0.8): Variants | undefined {
  const { engine } = input;
  const count = groups.reduce((most, group) => Math.max(most, group), 0) + 1;
  const words = Math.ceil(count / 32);
  // Only what is read across rows needs remembering.
  const kept = new Set([output, ...[...forms.values()].flatMap((form) => ("apply" in form ? [] : form.inputs))]);
  const computed = [...forms.keys()].filter((tensor) => kept.has(tensor));
  const bytes = computed.reduce((sum, { rows, columns }) => sum + 4 * rows * (columns + words + 12), 0);
  const room = Math.min(POOL_BYTES, (engine.backend.limitBytes ?? Number.POSITIVE_INFINITY) / 4);
  const depth = Math.min(MOST_DEPTH, Math.floor(room / bytes));
  if (depth < 1 || !forms.has(output)) return undefined;

  const tables = new Map([[input, inputTable(input, words, groups)]]);
  const made = computed.map((tensor) => {
    const table = new ComputedTable(tensor, { words, depth, forms, tables });
    tables.set(tensor, table);
    return table;
  });
  const arithmetic = [...forms.keys()].reduce((sum, { size }) => sum + size * input.columns, 0);
  if (costOf(made, count, arithmetic) > mostCost) return undefined;
  const last = tables.get(output) as Table;
  const atOnce = Math.min(depth, Math.ceil(ROWS_PER_PASS / input.rows));
  return (sets) => {
    const results = new Float32Array(sets.length * output.columns);
    for (let first = 0; first < sets.length; first += atOnce) {
      const some = sets.slice(first, first + atOnce);
      const absent = new Int32Array(some.length * words);
      for (const [at, set] of some.entries()) {
        for (const group of set) if (group >> 5 < words) absent[at * words + (group >> 5)] |= 1 << group;
      }
      const variants = Int32Array.from(some, (_, at) => at * words);
      const found = last.find({ absent, variants, rows: new Int32Array(some.length) });
      engine.scope(() => results.set(gatherRows(last.pool, found).peek(), first * output.columns));
    }
    return results;
  };
}
