/** The keys of library files: names with spaces between, in which `*` stands for any letters. */

const NAME = /\S*\boperator (?:new|delete|bool)\b(?:\[\])?(?: nothrow\b)?|\S+/g;
const MOST_MATCHED = 8000;

/** `operator new` and its kin are one name each, despite their spaces. */
export function namesIn(key: string): readonly string[] {
  return key.match(NAME) ?? [];
}

export function isPattern(name: string): boolean {
  return name.includes("*") && !/\boperator(?:->)?\*=?$/.test(name);
}

/** A name without what a platform puts before it. */
export function undecorated(name: string): string {
  return name.replace(/^(std)?::|^__builtin_|^_+/, "");
}

/** Entries by name. A later one wins, and a name wins over a pattern. */
export class Table<Entry> {
  private readonly exact: Map<string, Entry> = new Map();
  private readonly patterns: [RegExp, Entry][] = [];
  private readonly matched: Map<string, Entry | null> = new Map();

  add(entries: Readonly<Record<string, Entry>> = {}): this {
    this.matched.clear();
    for (const [key, entry] of Object.entries(entries)) {
      for (const name of namesIn(key)) {
        if (!isPattern(name)) this.exact.set(name, entry);
        else this.patterns.unshift([new RegExp(`^${name.replace(/[^\w*]/g, "\\$&").replaceAll("*", "\\w*")}$`), entry]);
      }
    }
    return this;
  }

  exactly(name: string): Entry | undefined {
    return this.exact.get(name);
  }

  get(name: string): Entry | undefined {
    let entry = this.matched.get(name);
    if (entry === undefined) {
      if (this.matched.size >= MOST_MATCHED) this.matched.clear();
      entry = this.exact.get(name) ?? this.patterns.find(([pattern]) => pattern.test(name))?.[1] ?? null;
      this.matched.set(name, entry);
    }
    return entry ?? undefined;
  }

  entries(): Iterable<[string, Entry]> {
    return this.exact;
  }
}
