/** Keeps, with each remembered answer, what it was worked out from. A cache needs that even when the answer is reused. */

/** Apart from the answer, so that a memo can forget that. */
export interface Dependencies {
  keys: string[];
  parts: Dependencies[];
}

export interface Recorded<Value> {
  readonly value: Value;
  readonly from: Dependencies;
}

interface Memo<Key, Value> {
  get(key: Key): Recorded<Value> | undefined;
  set(key: Key, value: Recorded<Value>): unknown;
}

/** More parts than this mostly repeat each other. */
const FEW = 8;

function addOnce<Item>(items: Item[], item: Item): void {
  if (items.lastIndexOf(item) < 0) items.push(item);
}

export class Recorder {
  private present: Dependencies = { keys: [], parts: [] };

  constructor(source: { recorder: (key: string) => void }) {
    source.recorder = (key) => addOnce(this.present.keys, key);
  }

  /** What the work depends on also counts for what has asked for it, even if it fails. */
  record<Value>(work: () => Value): Recorded<Value> {
    const outer = this.present;
    const from: Dependencies = { keys: [], parts: [] };
    this.present = from;
    try {
      return { value: work(), from };
    } finally {
      // An array that has grown has room to spare, and these are kept by the hundred thousand.
      from.keys = from.keys.slice();
      from.parts = from.parts.length > FEW ? [...new Set(from.parts)] : from.parts.slice();
      this.present = outer;
      outer.parts.push(from);
    }
  }

  /** For an answer that nothing here has asked for. */
  recordApart<Value>(work: () => Value): Recorded<Value> {
    this.present = { keys: [], parts: [] };
    return this.record(work);
  }

  use<Value>({ value, from }: Recorded<Value>): Value {
    const { parts } = this.present;
    if (parts[parts.length - 1] !== from) parts.push(from);
    return value;
  }

  remember<Key, Value>(memo: Memo<Key, Value>, key: Key, work: () => Value): Value {
    const known = memo.get(key);
    if (known) return this.use(known);
    const recorded = this.record(work);
    memo.set(key, recorded);
    return recorded.value;
  }
}

export function addKeys({ from }: Recorded<unknown>, to: Set<string>): void {
  const all = new Set([from]);
  for (const { keys, parts } of all) {
    for (const key of keys) to.add(key);
    for (const part of parts) all.add(part);
  }
}
