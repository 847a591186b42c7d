/** Keeps, with each remembered answer, what it was worked out from. A cache needs that even when the answer is reused. */

/** Apart from the answer, so that a memo can forget that. */
export interface Dependencies {
  keys: string[];
  parts: Dependencies[];
  /** The last search that has passed it. */
  search: number;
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
/** Up to so many keys, those of a part are copied, so that a search has fewer parts to pass. */
const MOST_COPIED = 24;

function addOnce<Item>(items: Item[], item: Item): void {
  if (items.lastIndexOf(item) < 0) items.push(item);
}

function none(): Dependencies {
  return { keys: [], parts: [], search: 0 };
}

const NOTHING: Dependencies = none();

function addPart({ parts }: Dependencies, part: Dependencies): void {
  if (part !== NOTHING && (parts.length === 0 || parts[parts.length - 1] !== part)) parts.push(part);
}

export class Recorder {
  private present: Dependencies = none();
  /** The last that was made with no parts. */
  private latest: Dependencies = NOTHING;

  note(key: string): void {
    addOnce(this.present.keys, key);
  }

  /** What the work depends on also counts for what has asked for it, even if it fails. */
  record<Value>(work: () => Value): Recorded<Value> {
    const outer = this.present;
    let from = none();
    let value: Value;
    this.present = from;
    try {
      value = work();
    } finally {
      from = this.compacted(from);
      this.present = outer;
      addPart(outer, from);
    }
    return { value, from };
  }

  /** For an answer that nothing here has asked for. */
  recordApart<Value>(work: () => Value): Recorded<Value> {
    this.present = none();
    return this.record(work);
  }

  use<Value>({ value, from }: Recorded<Value>): Value {
    addPart(this.present, from);
    return value;
  }

  remember<Key, Value>(memo: Memo<Key, Value>, key: Key, work: () => Value): Value {
    const known = memo.get(key);
    if (known) return this.use(known);
    const recorded = this.record(work);
    memo.set(key, recorded);
    return recorded.value;
  }

  /** These are kept by the hundred thousand, and most come to a few keys that a neighbour has too. */
  private compacted({ keys, parts }: Dependencies): Dependencies {
    if (keys.length === 0 && parts.length <= 1) return parts[0] ?? NOTHING;
    const distinct = parts.length > FEW ? [...new Set(parts)] : parts;
    const rest: Dependencies[] = [];
    for (const part of distinct) {
      if (part.parts.length > 0 || keys.length + part.keys.length > MOST_COPIED) rest.push(part);
      else for (const key of part.keys) addOnce(keys, key);
    }
    // An array that has grown has room to spare.
    if (rest.length > 0) return { keys: keys.slice(), parts: rest.slice(), search: 0 };
    const isSame = (other: Dependencies): boolean =>
      other.parts.length === 0 && other.keys.length === keys.length && keys.every((key) => other.keys.includes(key));
    if (!isSame(this.latest))
      this.latest = distinct.find(isSame) ?? { keys: keys.slice(), parts: NOTHING.parts, search: 0 };
    return this.latest;
  }
}

let searches = 0;

export function addKeys({ from }: Recorded<unknown>, to: Set<string>): void {
  const search = ++searches;
  for (const open = [from]; open.length > 0; ) {
    const { keys, parts } = open.pop() as Dependencies;
    for (const key of keys) to.add(key);
    for (const part of parts) {
      if (part.search !== search) open.push(part);
      part.search = search;
    }
  }
}
