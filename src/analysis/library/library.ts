import { readdirSync, readFileSync } from "node:fs";
import { packagePath } from "../../base/package.js";
import { methodRow } from "./methods.js";
import { Table, undecorated } from "./names.js";
import { preludeOf } from "./prelude.js";
import type { Arguments, Row } from "./rows.js";
import type { LibraryFile, Rule, Section } from "./schema.js";

/** A test that makes data safe on the branch that passes it. */
export interface Validator {
  readonly of: Arguments;
  /** The answer that means valid. Without it, either may. */
  readonly passes?: boolean;
  readonly clears: "all" | readonly string[];
  /** A literal argument must hold one of these characters, or the test is about something else. */
  readonly mentions?: string;
}

const MOST_REMEMBERED = 20_000;
const MOST_SUPERTYPES = 8;

/** The files whose names every program on a platform must leave alone. */
const PLATFORM = /^(?:libc|posix|win32|linux|cpp|std-\w+)\.json$/;

let bundled: Table<Row> | undefined;
const ofPlatform: Set<Row> = new Set();

function bundledRows(): Table<Row> {
  if (bundled) return bundled;
  const rows = new Table<Row>();
  for (const name of readdirSync(packagePath("library", "c")).filter((file) => file.endsWith(".json"))) {
    const file: LibraryFile = JSON.parse(readFileSync(packagePath("library", "c", name), "utf8"));
    rows.add(file.c?.calls);
    if (PLATFORM.test(name)) for (const row of Object.values(file.c?.calls ?? {})) ofPlatform.add(row);
  }
  bundled = rows;
  return rows;
}

/** A project that defines such a function stands in for it. With any other library's, it may only share the name. */
export function isOfPlatform(row: Row): boolean {
  return ofPlatform.has(row);
}

function looksLikeMethod(name: string): boolean {
  return name.replace(/^(std)?::/, "").includes("::");
}

/** `a::b::c`, `b::c` and `c`. */
function spellingsOf(name: string): string[] {
  return name.split("::").map((_, at, parts) => parts.slice(at).join("::"));
}

/** A cipher is named by its algorithm and its mode, either of which can be weak. The default mode is ECB. */
export function listingsOf(algorithm: string): string[] {
  const [name, mode = "ECB"] = algorithm.toUpperCase().split("/");
  return [name, `${name}/${mode}`];
}

function remembered(rows: Map<string, Row | null>, name: string, find: () => Row | undefined): Row | undefined {
  let row = rows.get(name);
  if (row === undefined) {
    if (rows.size >= MOST_REMEMBERED) rows.clear();
    row = find() ?? null;
    rows.set(name, row);
  }
  return row ?? undefined;
}

/**
 * What the libraries of C and C++ do: the bundled rows, with a user's own on top. `hasObject` tells a method from a
 * function in a namespace, or a static one. Without it, a name is a method's if anything but `std` qualifies it.
 */
export class Library {
  /** Users' constants and types, as C text to read before each file. */
  readonly prelude: string;
  private readonly calls: Table<Rule> = new Table();
  private readonly validators: Table<NonNullable<Section["validators"]>[string]> = new Table();
  private readonly constants: Table<number | string> = new Table();
  private readonly supertypes: Table<string> = new Table();
  private readonly functions: Map<string, Row | null> = new Map();
  private readonly methods: Map<string, Row | null> = new Map();
  private readonly weak: Set<string> = new Set();
  private readonly hasOwn: boolean;

  constructor(own: readonly LibraryFile[] = []) {
    const sections = own.flatMap((file) => file.c ?? []);
    const types = new Table<string>();
    for (const section of sections) {
      this.calls.add(section.calls);
      this.validators.add(section.validators);
      this.constants.add(section.constants);
      this.supertypes.add(section.supertypes);
      types.add(section.types);
      for (const [kind, names] of Object.entries(section.weakAlgorithms ?? {}))
        for (const name of names ?? []) this.weak.add(`${kind} ${name.toUpperCase()}`);
    }
    this.hasOwn = sections.length > 0;
    this.prelude = preludeOf(this.constants, types);
  }

  rowOf(name: string, hasObject?: boolean): Row | undefined {
    const rows = bundledRows();
    return this.ownRowOf(name, hasObject) ?? rows.exactly(name) ?? rows.exactly(undecorated(name));
  }

  ownRowOf(name: string, hasObject?: boolean): Row | undefined {
    if (!this.hasOwn) return undefined;
    return (hasObject ?? looksLikeMethod(name))
      ? remembered(this.methods, name, () => this.ownMethod(name))
      : remembered(this.functions, name, () => this.ownFunction(name));
  }

  /** From users' files only. A method is known by its last name. */
  validatorsOf(name: string, hasObject: boolean = looksLikeMethod(name)): readonly Validator[] {
    if (!this.hasOwn) return [];
    const tests = spellingsOf(name).flatMap((spelling) => this.validators.get(spelling) ?? []);
    return tests
      .filter(({ of }) => hasObject || of === "arguments")
      .map((test) => ({ ...test, of: test.of === "this" ? 0 : hasObject ? "1+" : "0+" }));
  }

  /** Whether a user's `constants` say that this variable holds local input. */
  isInput(variable: string): boolean {
    return this.hasOwn && this.constants.exactly(variable) === "local";
  }

  isWeak(kind: "cipher" | "hash", algorithm: string): boolean {
    return listingsOf(algorithm).some((listing) => this.weak.has(`${kind} ${listing}`));
  }

  private ownFunction(name: string): Row | undefined {
    const rules = spellingsOf(name).map((spelling) => this.calls.get(spelling));
    return rules.find(Boolean) ?? this.calls.exactly(undecorated(name));
  }

  private ownMethod(name: string): Row | undefined {
    const qualified = spellingsOf(name).slice(0, -1);
    const row = qualified.map((spelling) => this.calls.get(spelling)).find(Boolean);
    if (row) return row;
    const [method, type] = name.split("::").reverse();
    let rule: Rule | undefined;
    let owner: string | undefined = type;
    for (let depth = 0; owner && !rule && depth < MOST_SUPERTYPES; depth++) {
      rule = this.calls.exactly(`${owner}.${method}`);
      owner = this.supertypes.exactly(owner);
    }
    if (method !== "new") rule ??= this.calls.get(`.${method}`);
    return rule && methodRow(rule);
  }
}
