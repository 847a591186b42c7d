/** A set of small whole numbers. */
export class Bitset {
  private words: Int32Array = new Int32Array(0);

  has(member: number): boolean {
    return member >>> 5 < this.words.length && (this.words[member >>> 5] & (1 << member)) !== 0;
  }

  add(member: number): void {
    this.reserve((member >>> 5) + 1);
    this.words[member >>> 5] |= 1 << member;
  }

  /** Returns whether it grew. */
  addAll({ words: added }: Bitset): boolean {
    this.reserve(added.length);
    const { words } = this;
    let fresh = 0;
    for (let at = 0; at < added.length; at++) {
      fresh |= added[at] & ~words[at];
      words[at] |= added[at];
    }
    return fresh !== 0;
  }

  private reserve(length: number): void {
    if (length <= this.words.length) return;
    const words = new Int32Array((length + 7) & ~7);
    words.set(this.words);
    this.words = words;
  }
}

/** Gives keys the small numbers that a bitset needs. No answer may depend on which number a key got. */
export class Numbering<Key> {
  private readonly numbers = new Map<Key, number>();

  numberOf(key: Key): number {
    let number = this.numbers.get(key);
    if (number === undefined) {
      number = this.numbers.size;
      this.numbers.set(key, number);
    }
    return number;
  }

  isIn(key: Key, set: Bitset): boolean {
    const number = this.numbers.get(key);
    return number !== undefined && set.has(number);
  }
}
