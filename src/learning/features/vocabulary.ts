import type { Term } from "./terms.js";

/** The id of every term that a vocabulary lacks. */
export const UNKNOWN: number = 0;

/** Gives terms their rows in an embedding table. */
export class Vocabulary {
  /** The number of ids, `UNKNOWN` included. */
  readonly size: number;
  // An open-addressing table: a Map takes several times longer to fill, and every scan starts by filling it.
  private readonly slots: Int32Array;

  /** `terms[i]` has the id `i + 1`. */
  constructor(readonly terms: Int32Array) {
    this.size = terms.length + 1;
    this.slots = new Int32Array(2 ** Math.ceil(Math.log2(this.size * 2)));
    for (let at = 0; at < terms.length; at++) this.slots[this.slotOf(terms[at])] = at + 1;
  }

  idOf(term: Term): number {
    return this.slots[this.slotOf(term)];
  }

  private slotOf(term: Term): number {
    const { slots, terms } = this;
    const mask = slots.length - 1;
    let slot = (term ^ (term >>> 16)) & mask;
    while (slots[slot] !== UNKNOWN && terms[slots[slot] - 1] !== term) slot = (slot + 1) & mask;
    return slot;
  }
}

/** Counts the groups that use each term, so that a name which one fix repeats does not pass for a common one. */
export class TermCounter {
  private readonly counts: Map<Term, number> = new Map();

  /** Takes the terms of all of one group's functions. */
  addGroup(functions: Iterable<Int32Array>): void {
    const distinct = new Set<Term>();
    for (const terms of functions) for (const term of terms) distinct.add(term);
    for (const term of distinct) this.counts.set(term, (this.counts.get(term) ?? 0) + 1);
  }

  /** Puts terms ahead of all that are merely common. */
  keep(terms: Int32Array): void {
    for (const term of terms) this.counts.set(term, Number.MAX_SAFE_INTEGER / 2);
  }

  /** The commonest terms first. */
  vocabulary(minimumCount: number, maximumSize: number): Vocabulary {
    const common: [Term, number][] = [];
    for (const entry of this.counts) if (entry[1] >= minimumCount) common.push(entry);
    common.sort((a, b) => b[1] - a[1] || a[0] - b[0]);
    return new Vocabulary(Int32Array.from(common.slice(0, maximumSize), ([term]) => term));
  }
}
