import { readFileSync } from "node:fs";
import { listingsOf } from "../analysis/library/library.js";
import { Table, undecorated } from "../analysis/library/names.js";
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

export function dangerBits(dangers: "all" | readonly Danger[]): number {
  return dangers === "all" ? ALL_DANGERS : dangers.reduce((bits, danger) => bits | dangerBit(danger), 0);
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
      (name[0] === "_" || name.includes(":") ? this.calls.exactly(undecorated(name)) : undefined)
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
