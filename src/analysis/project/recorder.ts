/** Collects the keys of the project-wide lookups that a piece of work makes. */
export class Recorder {
  private keys: Set<string> | undefined;

  record(key: string): void {
    this.keys?.add(key);
  }

  /** The work's lookups go to `keys` alone, and not to whatever was being recorded before. */
  during<Result>(keys: Set<string>, work: () => Result): Result {
    const outer = this.keys;
    this.keys = keys;
    try {
      return work();
    } finally {
      this.keys = outer;
    }
  }

  /** Makes a value when it is first asked for. Each who asks has made the lookups that it took. */
  lazy<Value>(make: () => Value): () => Value {
    let made: { value: Value; keys: readonly string[] } | undefined;
    return () => {
      if (!made) {
        const keys = new Set<string>();
        made = { value: this.during(keys, make), keys: [...keys] };
      }
      for (const key of made.keys) this.record(key);
      return made.value;
    };
  }
}
