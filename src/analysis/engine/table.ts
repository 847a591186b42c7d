import { isWithin, markHolders, type Term } from "./terms.js";

const NONE: never[] = [];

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
    private terms: Term[] = NONE,
    private items: Value[] = NONE,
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
    const at = this.placeOf(key);
    return at < 0 ? undefined : this.items[at];
  }

  /** False if no key is a member or an element of the region. */
  mayHavePartOf(region: Term): boolean {
    return (region.tablesOfParts & this.sort) !== 0;
  }

  set(key: Term, value: Value): void {
    const at = this.placeOf(key);
    if (at >= 0) {
      if (this.items[at] === value) return;
      this.ownItems();
      this.items[at] = value;
      return;
    }
    this.ownTerms();
    this.ownItems();
    if ((key.tables & this.sort) === 0) markHolders(key, this.sort);
    key.tables |= this.sort;
    key.lastPlace = this.terms.length;
    this.terms.push(key);
    this.items.push(value);
  }

  delete(key: Term): void {
    const at = this.placeOf(key);
    if (at < 0) return;
    this.ownTerms();
    this.ownItems();
    const { terms, items } = this;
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

  /** Another table, without the keys for which `change` gives nothing. */
  mapped(change: (value: Value, key: Term) => Value | undefined): Table<Value> {
    const terms: Term[] = [];
    const items: Value[] = [];
    for (let at = 0; at < this.terms.length; at++) {
      const item = change(this.items[at], this.terms[at]);
      if (item === undefined) continue;
      terms.push(this.terms[at]);
      items.push(item);
    }
    const table = new Table(this.sort, terms, items);
    table.sharesTerms = table.sharesItems = false;
    return table;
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
    let down = Math.min(key.lastPlace, terms.length - 1);
    let up = down + 1;
    while (down >= 0 && terms[down] !== key && (up === terms.length || terms[up] !== key)) {
      down--;
      if (up < terms.length) up++;
    }
    const at = down >= 0 && terms[down] === key ? down : terms.indexOf(key, up);
    if (at >= 0) key.lastPlace = at;
    return at;
  }

  private ownTerms(): void {
    if (this.sharesTerms) this.terms = this.terms.slice();
    this.sharesTerms = false;
  }

  private ownItems(): void {
    if (this.sharesItems) this.items = this.items.slice();
    this.sharesItems = false;
  }
}
