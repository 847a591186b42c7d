import { isWithin, markHolders, type Term } from "./terms.js";

const NONE: never[] = [];
const NEAR = 2;

/** A copy that is then pushed to would be copied again. */
function appended<Item>(items: readonly Item[], item: Item, isShared: boolean): readonly Item[] {
  if (isShared) return items.length === 0 ? [item] : items.toSpliced(items.length, 0, item);
  (items as Item[]).push(item);
  return items;
}

/**
 * A small map from terms, which a fork shares until either side writes. Two arrays copy several times faster than a
 * `Map`, and a state forks at every branch. A loop over it sees it as it was when the loop began.
 */
export class Table<Value> {
  private sharesTerms = true;
  private sharesItems = true;

  /** `sort` is one bit, the same for a table and its forks. Keys are marked with it, so most misses need no search. */
  constructor(
    private readonly sort: number = 1,
    /** These two are for a loop that leaves the table alone. Unlike `keys` and `values` they cost no later copy. */
    public terms: readonly Term[] = NONE,
    public items: readonly Value[] = NONE,
  ) {}

  get size(): number {
    return this.terms.length;
  }

  fork(): Table<Value> {
    this.sharesTerms = this.sharesItems = true;
    return new Table(this.sort, this.terms, this.items);
  }

  /** Whether neither has been written since they forked. */
  isTwinOf(other: Table<Value>): boolean {
    return this.items === other.items;
  }

  get(key: Term): Value | undefined {
    if ((key.tables & this.sort) === 0) return undefined;
    const { terms } = this;
    const { lastPlace } = key;
    const at = lastPlace < terms.length && terms[lastPlace] === key ? lastPlace : this.placeOf(key);
    return at < 0 ? undefined : this.items[at];
  }

  /** False if no key is a member or an element of the region. */
  mayHavePartOf(region: Term): boolean {
    return (region.tablesOfParts & this.sort) !== 0;
  }

  set(key: Term, value: Value): void {
    const at = this.placeOf(key);
    if (at >= 0) {
      if (this.items[at] !== value) this.ownItems()[at] = value;
      return;
    }
    if ((key.tables & this.sort) === 0) markHolders(key, this.sort);
    key.tables |= this.sort;
    key.lastPlace = this.terms.length;
    this.terms = appended(this.terms, key, this.sharesTerms);
    this.items = appended(this.items, value, this.sharesItems);
    this.sharesTerms = this.sharesItems = false;
  }

  delete(key: Term): void {
    const at = this.placeOf(key);
    if (at < 0) return;
    const terms = this.ownTerms();
    const items = this.ownItems();
    for (let next = at + 1; next < terms.length; next++) {
      terms[next - 1] = terms[next];
      terms[next].lastPlace = next - 1;
      items[next - 1] = items[next];
    }
    terms.pop();
    items.pop();
  }

  /** The keys that are the region or lie in it. */
  keysWithin(region: Term): readonly Term[] {
    if (!this.mayHavePartOf(region)) return this.placeOf(region) < 0 ? NONE : [region];
    const { terms } = this;
    const found: Term[] = [];
    for (let at = 0; at < terms.length; at++) if (isWithin(terms[at], region)) found.push(terms[at]);
    return found;
  }

  /** Changes each value, and drops the keys for which `change` gives nothing. */
  update(change: (value: Value, key: Term) => Value | undefined): void {
    const { length } = this.terms;
    let kept = 0;
    for (let at = 0; at < length; at++) {
      const item = change(this.items[at], this.terms[at]);
      if (item === undefined) continue;
      if (kept < at) this.ownTerms()[kept] = this.terms[at];
      if (kept < at || item !== this.items[at]) this.ownItems()[kept] = item;
      kept++;
    }
    if (kept === length) return;
    this.terms = this.terms.slice(0, kept);
    this.items = this.items.slice(0, kept);
    this.sharesTerms = this.sharesItems = false;
  }

  keys(): readonly Term[] {
    this.sharesTerms = true;
    return this.terms;
  }

  values(): readonly Value[] {
    this.sharesItems = true;
    return this.items;
  }

  forEach(visit: (value: Value, key: Term) => void): void {
    const { terms, items } = this;
    this.sharesTerms = this.sharesItems = true;
    for (let at = 0; at < terms.length; at++) visit(items[at], terms[at]);
  }

  [Symbol.iterator](): Iterator<[Term, Value]> {
    const entries: [Term, Value][] = [];
    for (let at = 0; at < this.terms.length; at++) entries.push([this.terms[at], this.items[at]]);
    return entries.values();
  }

  private placeOf(key: Term): number {
    if ((key.tables & this.sort) === 0) return -1;
    const { terms } = this;
    // Paths differ by few entries, so a key mostly stands at or near its last place.
    const lowest = Math.max(0, key.lastPlace - NEAR);
    let at = Math.min(key.lastPlace + NEAR, terms.length - 1);
    while (at >= lowest && terms[at] !== key) at--;
    if (at < lowest) at = terms.indexOf(key);
    if (at >= 0) key.lastPlace = at;
    return at;
  }

  private ownTerms(): Term[] {
    if (this.sharesTerms) this.terms = this.terms.slice();
    this.sharesTerms = false;
    return this.terms as Term[];
  }

  private ownItems(): Value[] {
    if (this.sharesItems) this.items = this.items.slice();
    this.sharesItems = false;
    return this.items as Value[];
  }
}
