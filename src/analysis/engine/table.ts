import type { Term } from "./terms.js";

const NONE: never[] = [];

/**
 * A small map from terms, which a fork shares until either side writes. Two arrays copy several times faster than a
 * `Map`, and a state forks at every branch. A loop over it sees it as it was when the loop began.
 */
export class Table<Value> {
  private isShared = true;

  constructor(
    private terms: Term[] = NONE,
    private items: Value[] = NONE,
  ) {}

  get size(): number {
    return this.terms.length;
  }

  fork(): Table<Value> {
    this.isShared = true;
    return new Table(this.terms, this.items);
  }

  /** Whether neither has been written since they forked. */
  isTwinOf(other: Table<Value>): boolean {
    return this.items === other.items;
  }

  get(key: Term): Value | undefined {
    const { terms } = this;
    for (let at = terms.length - 1; at >= 0; at--) if (terms[at] === key) return this.items[at];
    return undefined;
  }

  set(key: Term, value: Value): void {
    const at = this.terms.lastIndexOf(key);
    if (at >= 0 && this.items[at] === value) return;
    this.own();
    if (at >= 0) this.items[at] = value;
    else {
      this.terms.push(key);
      this.items.push(value);
    }
  }

  delete(key: Term): void {
    const at = this.terms.lastIndexOf(key);
    if (at < 0) return;
    this.own();
    this.terms.splice(at, 1);
    this.items.splice(at, 1);
  }

  keys(): readonly Term[] {
    this.isShared = true;
    return this.terms;
  }

  values(): readonly Value[] {
    this.isShared = true;
    return this.items;
  }

  forEach(visit: (value: Value, key: Term) => void): void {
    const { terms, items } = this;
    this.isShared = true;
    for (let at = 0; at < terms.length; at++) visit(items[at], terms[at]);
  }

  [Symbol.iterator](): Iterator<[Term, Value]> {
    return this.terms.map((term, at): [Term, Value] => [term, this.items[at]])[Symbol.iterator]();
  }

  /** @deprecated */
  get map(): this {
    return this;
  }

  private own(): void {
    if (!this.isShared) return;
    this.terms = this.terms.slice();
    this.items = this.items.slice();
    this.isShared = false;
  }
}
