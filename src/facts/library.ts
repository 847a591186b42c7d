import { readFileSync } from "node:fs";
import { listingsOf } from "../analysis/library/library.js";
import { packagePath } from "../base/package.js";
import type { Language } from "../code/source/syntax.js";
import { ALL_DANGERS, type Danger, dangerBit } from "./flags.js";
import { builtInType, NUMBER_TYPES, type NumberType, type NumberTypeName } from "./numbers.js";
import type { LibraryFile, Rule, Section } from "./rules.js";

export interface Validator {
  readonly of: "this" | "arguments";
  readonly passes?: boolean;
  readonly mentions?: string;
  readonly clears: number;
}

const NO_VALIDATORS: readonly Validator[] = [];
const MOST_MATCHED = 8000;

export function dangerBits(dangers: "all" | readonly Danger[]): number {
  return dangers === "all" ? ALL_DANGERS : dangers.reduce((bits, danger) => bits | dangerBit(danger), 0);
}

/** Names by their spelling, or by a pattern in which `*` stands for any letters. Later entries win. */
class Table<Entry> {
  private readonly exact: Map<string, Entry> = new Map();
  private readonly patterns: [RegExp, Entry][] = [];
  private readonly matched: Map<string, Entry | null> = new Map();

  add(entries: Readonly<Record<string, Entry>> = {}): void {
    for (const [names, entry] of Object.entries(entries)) {
      const all = names.split(/\s+/);
      const patterns = all.filter((name) => name.includes("*"));
      for (const name of all) if (!name.includes("*")) this.exact.set(name, entry);
      const sources = patterns.map((name) => name.replace(/[^\w*]/g, "\\$&").replaceAll("*", "\\w*"));
      if (sources.length > 0) this.patterns.unshift([new RegExp(`^(${sources.join("|")})$`), entry]);
    }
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

/** What the libraries of one family of languages do. */
export class Library {
  private readonly calls: Table<Rule> = new Table();
  private readonly validators: Table<readonly Validator[]> = new Table();
  private readonly constants: Table<number | string> = new Table();
  private readonly types: Table<NumberTypeName> = new Table();
  private readonly supertypes: Table<string> = new Table();
  private readonly annotations: Table<"remote" | "local"> = new Table();
  private readonly weak: Record<"cipher" | "hash", Set<string>> = { cipher: new Set(), hash: new Set() };
  /** The words whose mention makes a function worth following: for the input that it reads, or the memory it manages. */
  readonly notable: Map<string, "input" | "memory"> = new Map();

  constructor(sections: readonly Section[]) {
    for (const section of sections) {
      this.calls.add(section.calls);
      this.constants.add(section.constants);
      this.types.add(section.types);
      this.supertypes.add(section.supertypes);
      this.annotations.add(section.annotations);
      for (const [names, tests] of Object.entries(section.validators ?? {})) {
        this.validators.add({ [names]: tests.map((test) => ({ ...test, clears: dangerBits(test.clears) })) });
      }
      for (const kind of ["cipher", "hash"] as const) {
        for (const name of section.weakAlgorithms?.[kind] ?? []) this.weak[kind].add(name.toUpperCase());
      }
    }
    for (const [name, { source, allocates, frees }] of this.calls.entries()) {
      const [first, second] = name.split(".");
      const reason = source && source !== "decoded" ? "input" : allocates || frees !== undefined ? "memory" : undefined;
      if (reason) this.notable.set(second === "new" ? first : (second ?? first), reason);
    }
  }

  /** A function of C or C++, however a platform decorates its name. */
  function(name: string): Rule | undefined {
    return (
      this.calls.get(name) ??
      (name[0] === "_" || name.includes(":")
        ? this.calls.exactly(name.replace(/^(std)?::|^__builtin_|^_+/, ""))
        : undefined)
    );
  }

  /** A method of a class or of one of its supertypes. A constructor is called `new`. */
  method(type: string, name: string): Rule | undefined {
    for (
      let owner: string | undefined = type, depth = 0;
      owner && depth < 8;
      owner = this.supertypes.exactly(owner), depth++
    ) {
      const rule = this.calls.exactly(`${owner}.${name}`);
      if (rule) return rule;
    }
    return undefined;
  }

  /** A method that is known by its name alone. */
  anyMethod(name: string): Rule | undefined {
    return this.calls.get(`.${name}`);
  }

  isContainer(base: string): boolean {
    return this.supertypes.exactly(/\w*(?=<|$)/.exec(base)?.[0] ?? "") === "Collection";
  }

  validatorsOf(name: string): readonly Validator[] {
    return this.validators.get(name) ?? NO_VALIDATORS;
  }

  constant(name: string): number | "local" | undefined {
    const known = this.constants.exactly(name);
    if (typeof known !== "string" || known === "local") return known;
    const [type, end] = known.split(".") as [NumberTypeName, "least" | "most"];
    return NUMBER_TYPES[type][end];
  }

  numberType(base: string): NumberType | undefined {
    const named = this.types.exactly(base.replace(/^std::/, ""));
    return named ? NUMBER_TYPES[named] : builtInType(base);
  }

  /** Where a parameter with this annotation gets its value. */
  annotation(name: string): "remote" | "local" | undefined {
    return this.annotations.exactly(name);
  }

  isWeak(kind: "cipher" | "hash", algorithm: string): boolean {
    return listingsOf(algorithm).some((listing) => this.weak[kind].has(listing));
  }
}

/** The bundled descriptions of libraries, with a user's own on top. Each family loads when it is first needed. */
export class Libraries {
  private readonly loaded: Map<string, Library> = new Map();

  constructor(readonly own: readonly LibraryFile[] = []) {}

  of(language: Language): Library {
    const family = language === "java" ? "java" : "c";
    let library = this.loaded.get(family);
    if (!library) {
      const bundled: LibraryFile = JSON.parse(readFileSync(packagePath("library", `${family}.json`), "utf8"));
      library = new Library([bundled, ...this.own].flatMap((file) => file[family] ?? []));
      this.loaded.set(family, library);
    }
    return library;
  }
}

export const BUNDLED_LIBRARIES: Libraries = new Libraries();
