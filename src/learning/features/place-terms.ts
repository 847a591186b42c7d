import { filled } from "../../code/graph/digraph.js";
import type { GraphEdge, GraphNode } from "../../code/graph/types.js";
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
  /** By node: a hash of its own terms, their number, and where its places go, or -1. */
  private readonly shapes: Term[];
  private readonly lengths: number[];
  private readonly slots: number[];

  constructor(size: number) {
    this.shapes = filled(size, 0);
    this.lengths = filled(size, 0);
    this.slots = filled(size, -1);
  }

  /** Leaves room at the end of `terms` for a node whose own terms lie from `start` up to `end`. */
  reserve(terms: Term[], node: number, start: number, end: number): void {
    let shape = 0;
    for (let at = start; at < end; at++) shape = join(shape, terms[at]);
    this.shapes[node] = shape;
    this.lengths[node] = end - start;
    this.slots[node] = terms.length;
    for (let trait = 0; trait <= TRAITS; trait++) terms.push(0);
  }

  /** Call once every node has its room. */
  fill(terms: Term[], nodes: readonly GraphNode[], edges: readonly GraphEdge[]): void {
    const counts = filled(nodes.length * TRAITS, 0);
    this.countLikenesses(counts);
    const linked = countLinks(counts, nodes, edges);
    for (let node = 0; node < nodes.length; node++) {
      const slot = this.slots[node];
      if (slot < 0) continue;
      const at = node * TRAITS;
      for (let trait = 0; trait < TRAITS; trait++)
        terms[slot + trait] = join(PLACE + trait, bucket(counts[at + trait]));
      terms[slot + TRAITS] = join(PLACE + TRAITS, Math.floor((FIFTHS * counts[at + BEFORE]) / (linked + 1)));
    }
  }

  private countLikenesses(counts: number[]): void {
    const { shapes, lengths } = this;
    const repeats = new Map<Term, number>();
    // The entry is no statement, so it is not among the longer ones.
    let longest = 0;
    for (let node = 1; node < lengths.length; node++) longest = Math.max(longest, lengths[node]);
    const atLeast = filled(longest + 2, 0);
    for (let node = 0; node < lengths.length; node++) {
      repeats.set(shapes[node], (repeats.get(shapes[node]) ?? 0) + 1);
      if (node > 0) atLeast[lengths[node]]++;
    }
    for (let length = longest; length >= 0; length--) atLeast[length] += atLeast[length + 1];
    for (let node = 0; node < lengths.length; node++) {
      const length = lengths[node];
      const isRanked = length <= longest && atLeast[length] > atLeast[length + 1];
      counts[node * TRAITS + REPEATS] = repeats.get(shapes[node]) ?? 0;
      counts[node * TRAITS + LONGER] = isRanked ? atLeast[length + 1] : 0;
    }
  }
}

/** Returns how many statements read a value. */
function countLinks(counts: number[], nodes: readonly GraphNode[], edges: readonly GraphEdge[]): number {
  const parents = filled(nodes.length, 0);
  for (const { from, to, kind } of edges) {
    if (kind === "cfg") continue;
    counts[from * TRAITS + (kind === "data" ? READERS : CONTROLS)]++;
    if (kind === "data") counts[to * TRAITS + READS]++;
    else if (from < to) parents[to] = Math.max(parents[to], from);
  }
  let linked = 0;
  let tests = 0;
  for (const { id, kind } of nodes) {
    const at = id * TRAITS;
    counts[at + TESTS_BEFORE] = tests;
    counts[at + BEFORE] = linked;
    counts[at + DEPTH] = id === 0 ? 0 : counts[parents[id] * TRAITS + DEPTH] + 1;
    // A statement that reads no value is not counted, since rewrites add and split those.
    if (counts[at + READS] === 0) continue;
    linked++;
    if (kind === "condition" || kind === "loop" || kind === "switch") tests++;
  }
  return linked;
}
