/** Rows that are asked for: each is one row of one variant. */
export interface Requests {
  /** The variants' absent groups, each as `words` words of bits. */
  readonly absent: Int32Array;
  /** For each request, where its variant's bits start. */
  readonly variants: Int32Array;
  readonly rows: Int32Array;
}

/** An entry is a number plus one, a 64-bit hash that stands for the absent groups, and the row. */
const ENTRY = 4;
/** Requests are looked up this many at a time. */
const RUN = 256;

/**
 * Numbers the distinct values of a tensor's rows. A row depends on only some groups, and is the same in all variants
 * that agree on those.
 */
export class RowIndex {
  count: number = 0;
  /** A hash table that is at most half full. */
  private entries: Int32Array = new Int32Array(4 * RUN * ENTRY);
  /** For each row, the number that it got last, or -1, and the absent groups that it had then. */
  private readonly latest: Int32Array;
  /** Entries for a run's requests, with a first word of zero for each that is as its row was last. */
  private readonly run: Int32Array = new Int32Array(RUN * ENTRY);

  constructor(
    private readonly words: number,
    /** For each row, the bits of the groups that it depends on. */
    private readonly reach: Int32Array,
  ) {
    this.latest = new Int32Array((reach.length / words) * (words + 1)).fill(-1);
  }

  clear(): void {
    this.entries.fill(0);
    this.latest.fill(-1);
    this.count = 0;
  }

  /** Each request's number, and the requests that got new ones, in the order of those. */
  number(requests: Requests): { numbers: Int32Array; fresh: Requests } {
    const { absent, variants, rows } = requests;
    const { words, latest, run } = this;
    const numbers = new Int32Array(rows.length);
    const [freshVariants, freshRows] = [new Int32Array(rows.length), new Int32Array(rows.length)];
    const before = this.count;
    for (let first = 0; first < rows.length; first += RUN) {
      if (2 * (this.count + RUN) * ENTRY > this.entries.length) this.grow();
      const size = Math.min(RUN, rows.length - first);
      this.fingerprint(requests, first, size);
      const { entries } = this;
      // These loads do not wait for each other, so the table comes into the cache many lines at a time.
      for (let at = 0; at < size; at++)
        numbers[first + at] = entries[Math.imul(run[at * ENTRY + 1], ENTRY) & (entries.length - 1)];
      for (let at = 0; at < size; at++) {
        const row = rows[first + at];
        if (run[at * ENTRY] !== 0) {
          const slot = slotOf(entries, run, at * ENTRY);
          if (entries[slot] === 0) {
            freshVariants[this.count - before] = variants[first + at];
            freshRows[this.count - before] = row;
            entries[slot] = ++this.count;
            for (let word = 1; word < ENTRY; word++) entries[slot + word] = run[at * ENTRY + word];
          }
          latest[row * (words + 1)] = entries[slot] - 1;
        }
        numbers[first + at] = latest[row * (words + 1)];
      }
    }
    const made = this.count - before;
    return { numbers, fresh: { absent, variants: freshVariants.subarray(0, made), rows: freshRows.subarray(0, made) } };
  }

  /** Neighbouring variants differ little, so many rows are as they were, and need no visit to the table. */
  private fingerprint({ absent, variants, rows }: Requests, first: number, size: number): void {
    const { words, reach, latest, run } = this;
    for (let at = 0; at < size; at++) {
      const row = rows[first + at];
      const variant = variants[first + at];
      const last = row * (words + 1);
      let changes = latest[last] >> 31;
      for (let word = 0, own = row * words; word < words; word++) {
        const bits = absent[variant + word] & reach[own + word];
        changes |= bits ^ latest[last + 1 + word];
        latest[last + 1 + word] = bits;
      }
      run[at * ENTRY] = changes;
      if (changes === 0) continue;
      let a = Math.imul(row + 1, 0x2c1b3c6d);
      let b = Math.imul(row + 1, 0x297a2d39);
      for (let word = 1; word <= words; word++) {
        a = Math.imul(a ^ latest[last + word], 0x21f0aaad);
        a ^= a >>> 15;
        b = Math.imul((b + latest[last + word]) | 0, 0x735a2d97);
        b ^= b >>> 13;
      }
      run[at * ENTRY + 1] = a;
      run[at * ENTRY + 2] = b;
      run[at * ENTRY + 3] = row;
    }
  }

  private grow(): void {
    const old = this.entries;
    const entries = new Int32Array(2 * old.length);
    for (let from = 0; from < old.length; from += ENTRY) {
      if (old[from] === 0) continue;
      const slot = slotOf(entries, old, from);
      for (let word = 0; word < ENTRY; word++) entries[slot + word] = old[from + word];
    }
    this.entries = entries;
  }
}

/** Where the table has the entry that `source` holds at `at`, or the empty place for it. */
function slotOf(entries: Int32Array, source: Int32Array, at: number): number {
  const mask = entries.length - 1;
  let slot = Math.imul(source[at + 1], ENTRY) & mask;
  while (
    entries[slot] !== 0 &&
    (entries[slot + 1] !== source[at + 1] ||
      entries[slot + 2] !== source[at + 2] ||
      entries[slot + 3] !== source[at + 3])
  ) {
    slot = (slot + ENTRY) & mask;
  }
  return slot;
}
