/** A project's classes, with the names in their declarations resolved when they are first asked for. */

import type { Callee } from "../instructions.js";
import type { DeclaredCallee, JavaDefinition } from "./definitions.js";
import type { PackedRun } from "./packed-run.js";
import { PRIMITIVES } from "./parser.js";
import type { ClassSyntax, FieldSyntax, FileSyntax, MethodSyntax, TypeName, TypeVariable } from "./syntax.js";
import { type Bindings, named, simpleName, substituted, type Type, UNKNOWN, withDimensions } from "./types.js";

/** A method with no body in sight. Its types are as a library file writes them, with every name qualified. */
export interface OutsideMethod extends Callee {
  /** Some library file has a row for it. */
  readonly isListed: boolean;
  /** It is the one method of an interface that lambdas implement. */
  readonly isFunctional: boolean;
  /** An override of it that can throw makes its object safe, as one of `resolveClass` does. */
  readonly isSecuring: boolean;
  readonly returns?: TypeName;
  readonly lambda?: readonly TypeName[];
}

/** What the lowering needs to know of the libraries. */
export interface Libraries {
  /** The name by which rows know a class, if any does. */
  classNamed(qualified: string): string | undefined;
  /** The one that a snippet with no imports would mean. */
  classCalled(simple: string): string | undefined;
  isSubtype(name: string, of: string): boolean;
  isHarmless(name: string): boolean;
  /** Whether `Type::name` is likelier a static method than one of the lambda's parameter. */
  isStatic(type: string, name: string): boolean;
  /** `owners` are the nearest classes outside the project, and `given` the types of the arguments. */
  method(owners: readonly string[], name: string, given: readonly Type[], hasObject: boolean): OutsideMethod;
  /** A row of the user's own, which wins over a body. */
  ownMethod(
    owners: () => readonly string[],
    name: string,
    given: readonly Type[],
    hasObject: boolean,
  ): OutsideMethod | undefined;
  field(
    owners: readonly string[],
    name: string,
  ): { type?: TypeName; value?: string | number; read?: Callee } | undefined;
}

/** None if they are too many. */
export type Targets = readonly MethodSymbol[];

/** What a file can see of its project. */
export interface Classpath {
  readonly libraries: Libraries;
  /** The nearest to `from`, if several files declare it. */
  classNamed(qualified: string, from: string): ClassSymbol | undefined;
  /** Those that name it as a supertype. */
  subclassesOf(declared: ClassSymbol): readonly ClassSymbol[];
  /** The direct ones, of a type outside the project. */
  implementersOf(name: string): readonly ClassSymbol[];
  /** The bodies that a call in the file `from`, on some subtype of `declared`, can reach. */
  targetsOf(declared: ClassSymbol, method: MethodSymbol, from: string): Targets;
  tokensOf(path: string): PackedRun;
  /** Notes that what is being worked out depends on this file's text. */
  use(path: string): void;
}

/** Where a type's name is looked up. */
export interface TypeScope {
  typeCalled(simple: string): Type | undefined;
  readonly file: FileSymbol;
}

/** Jakarta's packages are the older ones under another name. */
function outside(qualified: string): Type {
  return named(qualified.replace(/^jakarta\./, "javax."));
}

export function resolve({ name, parameters, dimensions }: TypeName, scope: TypeScope): Type {
  const base = PRIMITIVES.has(name) ? named(name) : typeNamed(name, scope);
  const given =
    parameters.length === 0 ? base : { ...base, parameters: parameters.map((each) => resolve(each, scope)) };
  return withDimensions(given, dimensions);
}

function typeNamed(name: string, scope: TypeScope): Type {
  if (!name.includes("."))
    return scope.typeCalled(name) ?? scope.file.qualified(name) ?? (name === "var" ? UNKNOWN : outside(name));
  const [first, ...rest] = name.split(".");
  const outer = scope.typeCalled(first);
  if (!outer) return scope.file.qualified(name) ?? outside(name);
  return rest.reduce((owner, inner) => memberType(owner, inner) ?? named(`${owner.name}.${inner}`), outer);
}

export function memberType({ name, declared }: Type, inner: string): Type | undefined {
  if (!declared) return /^[A-Z].*[a-z]/.test(inner) ? named(`${name}.${inner}`) : undefined;
  return declared.memberCalled(inner)?.type;
}

function variableIn(variables: readonly TypeVariable[], simple: string, outer: TypeScope): Type | undefined {
  if (variables.length === 0) return undefined;
  const found = variables.find(({ name }) => name === simple);
  if (!found) return undefined;
  const isPlain = found.bound && !variables.some(({ name }) => name === found.bound?.name);
  return { ...(isPlain ? typeNamed(found.bound.name, outer) : UNKNOWN), variable: simple };
}

function isCalled(qualified: string, simple: string): boolean {
  return qualified.endsWith(simple) && simpleName(qualified) === simple;
}

export class FileSymbol implements TypeScope {
  readonly file: FileSymbol = this;
  readonly classes: readonly ClassSymbol[];
  private readonly types: Map<string, Type | undefined> = new Map();

  constructor(
    readonly path: string,
    readonly syntax: FileSyntax,
    readonly classpath: Classpath,
  ) {
    this.classes = syntax.classes.map((each) => new ClassSymbol(each, this));
  }

  get tokens(): PackedRun {
    return this.classpath.tokensOf(this.path);
  }

  /** With those nested in them. */
  allClasses(): ClassSymbol[] {
    const all = [...this.classes];
    for (const each of all) all.push(...each.members);
    return all;
  }

  qualified(name: string): Type | undefined {
    const { classpath } = this;
    const listed = classpath.libraries.classNamed(name);
    // In the JDK's own source, its rows say what no body shows.
    if (listed?.startsWith("java.")) return named(listed);
    return classpath.classNamed(name, this.path)?.type ?? (listed === undefined ? undefined : named(listed));
  }

  typeCalled(simple: string): Type | undefined {
    if (!this.types.has(simple)) this.types.set(simple, this.find(simple));
    return this.types.get(simple);
  }

  private find(simple: string): Type | undefined {
    const { imports, staticImports, package: own } = this.syntax;
    const declared = this.classes.find(({ syntax }) => syntax.name === simple);
    if (declared) return declared.type;
    const imported = imports.find((name) => isCalled(name, simple));
    if (imported) return this.qualified(imported) ?? outside(imported);
    const starts = imports
      .concat(staticImports)
      .filter((name) => name.endsWith("*") || isCalled(name, simple))
      .map((name) => name.slice(0, name.lastIndexOf(".") + 1));
    for (const start of [own && `${own}.`, ...starts, "java.lang."]) {
      const type = this.qualified(start + simple);
      if (type) return type;
    }
    const guessed = own === "" ? this.classpath.libraries.classCalled(simple) : undefined;
    return guessed === undefined ? undefined : named(guessed);
  }
}

const NO_METHODS: readonly MethodSymbol[] = [];

export class ClassSymbol implements TypeScope {
  readonly file: FileSymbol;
  readonly outer: ClassSymbol | undefined;
  readonly type: Type;
  readonly members: readonly ClassSymbol[];
  readonly methods: readonly MethodSymbol[];
  /** Kept for `definitionsIn`. */
  definitions: readonly JavaDefinition[] | undefined;
  private readonly types: Map<string, Type | undefined> = new Map();
  private byName: Map<string, readonly MethodSymbol[]> | undefined;
  private bases: readonly Type[] | undefined;
  private ancestors: readonly Type[] | undefined;

  /** `isLocal` marks one that a method declares. */
  constructor(
    readonly syntax: ClassSyntax,
    private readonly around: TypeScope,
    readonly isLocal: boolean = false,
    outer?: ClassSymbol,
  ) {
    this.file = around.file;
    this.outer = outer ?? (around instanceof ClassSymbol ? around : undefined);
    const start = this.outer?.type.name ?? this.file.syntax.package;
    this.type = named(start ? `${start}.${syntax.name}` : syntax.name || "$", [], this);
    this.members = syntax.classes.map((each) => new ClassSymbol(each, this, isLocal));
    this.methods = syntax.methods.map((each) => new MethodSymbol(each, this));
  }

  /** The names of the classes that hold its methods, outermost first. */
  get owners(): string[] {
    return [...(this.outer?.owners ?? []), this.syntax.name].filter(Boolean);
  }

  get supertypes(): readonly Type[] {
    if (!this.bases) {
      this.bases = [];
      const { variables, supertypes, kind } = this.syntax;
      const typeCalled = (simple: string): Type | undefined =>
        variableIn(variables, simple, this.around) ??
        this.around.typeCalled(simple) ??
        this.members.find(({ syntax }) => syntax.name === simple)?.type;
      const stated = supertypes.map((each) => resolve(each, { file: this.file, typeCalled }));
      this.bases = kind === "enum" ? [named("java.lang.Enum"), ...stated] : stated;
    }
    return this.bases;
  }

  /** Itself and all its supertypes, nearest first, in terms of its own type variables. */
  get lineage(): readonly Type[] {
    if (!this.ancestors) {
      const parameters = this.syntax.variables.map(({ name }) => this.typeCalled(name) as Type);
      const all: Type[] = [{ ...this.type, parameters }];
      for (const each of all) {
        for (const base of each.declared?.supertypes ?? [])
          if (!all.some(({ name }) => name === base.name)) all.push(substituted(base, bindingsOf(each)));
      }
      this.ancestors = all;
    }
    for (const { declared } of this.ancestors) if (declared) this.file.classpath.use(declared.file.path);
    return this.ancestors;
  }

  field(name: string): FieldSyntax | undefined {
    for (const each of this.syntax.fields) if (each.name === name) return each;
    return undefined;
  }

  methodsCalled(name: string): readonly MethodSymbol[] {
    if (!this.byName) {
      this.byName = new Map();
      for (const each of this.methods)
        this.byName.set(each.syntax.name, this.methodsCalled(each.syntax.name).concat(each));
    }
    return this.byName.get(name) ?? NO_METHODS;
  }

  memberCalled(simple: string): ClassSymbol | undefined {
    const all: ClassSymbol[] = [this];
    for (const each of all) {
      const member = each.members.find(({ syntax }) => syntax.name === simple);
      if (member) return member;
      for (const { declared } of each.supertypes) if (declared && !all.includes(declared)) all.push(declared);
    }
    return undefined;
  }

  typeCalled(simple: string): Type | undefined {
    if (this.types.has(simple)) return this.types.get(simple);
    const type =
      variableIn(this.syntax.variables, simple, this.around) ??
      this.memberCalled(simple)?.type ??
      (simple === this.syntax.name ? this.type : this.around.typeCalled(simple));
    // While its supertypes are being resolved, it does not yet see their members.
    if (this.bases?.length === this.syntax.supertypes.length) this.types.set(simple, type);
    return type;
  }
}

export class MethodSymbol implements TypeScope {
  readonly file: FileSymbol;
  /** Kept for `calleeOf`. */
  callee: DeclaredCallee | undefined;
  private signature: { parameters: readonly Type[]; returns: Type } | undefined;

  constructor(
    readonly syntax: MethodSyntax,
    readonly owner: ClassSymbol,
  ) {
    this.file = owner.file;
  }

  has(modifier: string): boolean {
    return this.syntax.modifiers.words.includes(modifier);
  }

  get parameters(): readonly Type[] {
    return this.resolved().parameters;
  }

  get returns(): Type {
    return this.resolved().returns;
  }

  typeCalled(simple: string): Type | undefined {
    return variableIn(this.syntax.variables, simple, this.owner) ?? this.owner.typeCalled(simple);
  }

  private resolved(): { parameters: readonly Type[]; returns: Type } {
    const { parameters, returns } = this.syntax;
    this.signature ??= {
      parameters: parameters.map(({ type }) => resolve(type, this)),
      returns: returns ? resolve(returns, this) : named("void"),
    };
    return this.signature;
  }
}

const NO_BINDINGS: Bindings = new Map();

export function bindingsOf({ declared, parameters }: Type): Bindings {
  const variables = parameters.length === 0 ? undefined : declared?.syntax.variables;
  if (!variables) return NO_BINDINGS;
  return new Map(variables.map(({ name }, at) => [name, parameters[at] ?? UNKNOWN]));
}
