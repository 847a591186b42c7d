/** Keeps, with each remembered answer, what it was worked out from. A cache needs that even when the answer is reused. */

export interface Recorded<Value> {
  readonly value: Value;
  readonly keys: readonly string[];
  readonly parts: readonly Dependencies[];
}

type Dependencies = Omit<Recorded<unknown>, "value">;

interface Memo<Key, Value> {
  get(key: Key): Recorded<Value> | undefined;
  set(key: Key, value: Recorded<Value>): unknown;
}

export class Recorder {
  private keys: Set<string> = new Set();
  private parts: Set<Dependencies> = new Set();

  constructor(source: { recorder: (key: string) => void }) {
    source.recorder = (key) => this.keys.add(key);
  }

  /** What fails has depended on the same. */
  record<Value>(work: () => Value): Recorded<Value> {
    const { keys, parts } = this;
    [this.keys, this.parts] = [new Set(), new Set()];
    try {
      return { value: work(), keys: [...this.keys], parts: [...this.parts] };
    } catch (error) {
      parts.add({ keys: [...this.keys], parts: [...this.parts] });
      throw error;
    } finally {
      [this.keys, this.parts] = [keys, parts];
    }
  }

  use<Value>(recorded: Recorded<Value>): Value {
    // A copy with no value lets a memo forget that.
    this.parts.add(bare(recorded));
    return recorded.value;
  }

  remember<Key, Value>(memo: Memo<Key, Value>, key: Key, work: () => Value): Value {
    let recorded = memo.get(key);
    if (!recorded) {
      recorded = this.record(work);
      memo.set(key, recorded);
    }
    return this.use(recorded);
  }
}

const copies: WeakMap<Recorded<unknown>, Dependencies> = new WeakMap();

function bare(recorded: Recorded<unknown>): Dependencies {
  if (!copies.has(recorded)) copies.set(recorded, { keys: recorded.keys, parts: recorded.parts });
  return copies.get(recorded) as Dependencies;
}

export function addKeys(recorded: Dependencies, to: Set<string>): void {
  const all = new Set([recorded]);
  for (const { keys, parts } of all) {
    for (const key of keys) to.add(key);
    for (const part of parts) all.add(part);
  }
}
