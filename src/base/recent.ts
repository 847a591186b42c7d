/** Keeps what was used last, up to a total weight. */
export class Recent<Value, Key = string> {
  private readonly entries = new Map<Key, { readonly value: Value; readonly weight: number }>();
  private total = 0;

  constructor(
    private readonly limit: number,
    private readonly weigh: (value: Value, key: Key) => number,
  ) {}

  get(key: Key): Value | undefined {
    const entry = this.entries.get(key);
    if (!entry) return undefined;
    this.entries.delete(key);
    this.entries.set(key, entry);
    return entry.value;
  }

  /** Returns the value. */
  set(key: Key, value: Value): Value {
    const weight = this.weigh(value, key);
    this.drop(key);
    this.entries.set(key, { value, weight });
    this.total += weight;
    if (this.total <= this.limit) return value;
    for (const oldest of this.entries.keys()) {
      this.drop(oldest);
      if (this.total <= 0.9 * this.limit) break;
    }
    return value;
  }

  private drop(key: Key): void {
    this.total -= this.entries.get(key)?.weight ?? 0;
    this.entries.delete(key);
  }
}
