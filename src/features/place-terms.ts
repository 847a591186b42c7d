import type { FunctionGraph, GraphEdge } from "../graph/types.js";
import { join, type Term, termOf } from "./terms.js";

const PLACE = termOf("place");
const [READS, READERS, CONTROLS, TESTS_BEFORE, BEFORE, DEPTH, REPEATS, LONGER, TRAITS] = [0, 1, 2, 3, 4, 5, 6, 7, 8];
const FIFTHS = 5;

/** 0, 1, 2 to 3, 4 to 7, and so on. */
function bucket(count: number): number {
  return 32 - Math.clz32(count);
}

/** Where each statement stands in its function, and how it compares with the others, which a few messages cannot tell. */
export class Places {
  private readonly counts: Int32Array;
  private linked = 0;

  /** `own` has each node's terms. */
  constructor({ nodes }: FunctionGraph, edges: readonly GraphEdge[], own: readonly (readonly Term[])[]) {
    const counts = new Int32Array(nodes.length * TRAITS);
    this.counts = counts;
    const parents = new Int32Array(nodes.length);
    for (const { from, to, kind } of edges) {
      if (kind === "cfg") continue;
      counts[from * TRAITS + (kind === "data" ? READERS : CONTROLS)]++;
      if (kind === "data") counts[to * TRAITS + READS]++;
      else if (from < to) parents[to] = Math.max(parents[to], from);
    }

    const shapes = own.map((terms) => terms.reduce(join, 0));
    const repeats = new Map<Term, number>();
    for (const shape of shapes) repeats.set(shape, (repeats.get(shape) ?? 0) + 1);
    const lengths = Int32Array.from(own.slice(1), ({ length }) => -length).sort();
    const longer = new Map<number, number>();
    for (let rank = lengths.length - 1; rank >= 0; rank--) longer.set(-lengths[rank], rank);

    let tests = 0;
    for (const { id, kind } of nodes) {
      const at = id * TRAITS;
      counts[at + TESTS_BEFORE] = tests;
      counts[at + BEFORE] = this.linked;
      counts[at + DEPTH] = id === 0 ? 0 : counts[parents[id] * TRAITS + DEPTH] + 1;
      counts[at + REPEATS] = repeats.get(shapes[id]) ?? 0;
      counts[at + LONGER] = longer.get(own[id].length) ?? 0;
      // A statement that reads no value is not counted, since rewrites add and split those.
      if (counts[at + READS] === 0) continue;
      this.linked++;
      if (kind === "condition" || kind === "loop" || kind === "switch") tests++;
    }
  }

  addTerms(terms: Term[], node: number): void {
    for (let trait = 0; trait < TRAITS; trait++)
      terms.push(join(PLACE + trait, bucket(this.counts[node * TRAITS + trait])));
    terms.push(join(PLACE + TRAITS, Math.floor((FIFTHS * this.counts[node * TRAITS + BEFORE]) / (this.linked + 1))));
  }
}
