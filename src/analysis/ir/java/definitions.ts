/** A class's code as definitions: its methods, and one for each initialiser. */
import { LimitError, MAX_FUNCTION_TOKENS } from "../../../code/source/limits.js";
import type { Span } from "../../../code/source/syntax.js";
import type { Callee, Definition, Procedure } from "../instructions.js";
import { Builder, register } from "./builder.js";
import { lowerGeneratedConstructor } from "./lower-generated.js";
import { lowerInitialiser } from "./lower-lambdas.js";
import { placeOf, thisOf } from "./lower-names.js";
import { lowerStatement } from "./lower-statements.js";
import { ASSIGNMENTS as ASSIGNING } from "./parse-expressions.js";
import { parseStatement } from "./parse-statements.js";
import { Parser } from "./parser.js";
import type { ClassSymbol, MethodSymbol } from "./symbols.js";
import type { Initialiser } from "./syntax.js";
import { scalarOf, UNKNOWN } from "./types.js";

const STEPS: ReadonlySet<string> = new Set(["++", "--"]);
const ASSIGNMENTS: ReadonlySet<string> = new Set([...ASSIGNING, ...STEPS]);
const NO_ASSIGNMENTS: ReadonlyMap<string, number> = new Map();

export class JavaDefinition implements Definition {
  readonly name: string;
  readonly path: string;
  readonly startLine: number;
  readonly endLine: number;
  readonly size: number;
  private assignments: ReadonlyMap<string, number> | undefined;

  /** With no `method`, it runs `initialisers`. */
  constructor(
    readonly owner: ClassSymbol,
    readonly span: Span,
    readonly method?: MethodSymbol,
    readonly initialisers: readonly Initialiser[] = [],
  ) {
    const [first] = initialisers;
    const own = method?.syntax.name ?? first.field?.name ?? (first.isStatic ? "<clinit>" : "<init>");
    this.name = own === "new" ? owner.syntax.name : own;
    this.path = owner.file.path;
    this.startLine = (method?.syntax ?? first).startLine;
    this.endLine = (method?.syntax ?? initialisers[initialisers.length - 1]).endLine;
    this.size = span.last - span.first + 1;
  }

  get owners(): string[] {
    return this.owner.owners;
  }

  get isStatic(): boolean {
    return this.method?.has("static") ?? this.initialisers[0].isStatic;
  }

  /** How often its text assigns a name. */
  assignmentsOf(name: string): number {
    if (!this.assignments) {
      const { tokens } = this.owner.file;
      let counts: Map<string, number> | undefined;
      for (let at = this.span.first; at <= this.span.last; at++) {
        const isAssigned =
          tokens.isIdentifier(at) && (ASSIGNMENTS.has(tokens.text(at + 1)) || STEPS.has(tokens.text(at - 1)));
        if (!isAssigned) continue;
        counts ??= new Map();
        counts.set(tokens.text(at), (counts.get(tokens.text(at)) ?? 0) + 1);
      }
      this.assignments = counts ?? NO_ASSIGNMENTS;
    }
    return this.assignments.get(name) ?? 0;
  }

  mentions(name: string): boolean {
    const { texts } = this.owner.file.tokens;
    for (let at = this.span.first; at <= this.span.last; at++) if (texts[at] === name) return true;
    return false;
  }

  lower(): Procedure {
    if (this.size > MAX_FUNCTION_TOKENS) throw new LimitError(`more than ${MAX_FUNCTION_TOKENS} tokens`);
    const { owner, method, span, isStatic } = this;
    const { tokens, classpath, path } = owner.file;
    classpath.use(path);
    const returns = method?.returns ?? UNKNOWN;
    const builder = new Builder(tokens, method ?? owner, owner, returns, (name) => this.assignmentsOf(name) === 1);
    if (!isStatic) builder.self = register(builder.newRegister(owner.type, "this"));
    for (const [place, { name }] of method?.syntax.parameters.entries() ?? [])
      builder.declare(name, (method as MethodSymbol).parameters[place]);
    const parameters = builder.registers.length;
    if (method) lowerStatement(builder, parseStatement(new Parser(tokens, span.first)));
    // A record's compact constructor ends by keeping its parameters.
    const kept = method?.syntax.parameters.filter((each) => owner.syntax.fields.includes(each)) ?? [];
    const given = kept.map(({ name }) => placeOf(builder, { is: "name", at: span.last, name }).read());
    if (kept.length > 0) lowerGeneratedConstructor(builder, thisOf(builder), given, span.last);
    for (const each of this.initialisers) lowerInitialiser(builder, each);
    return {
      site: builder.siteOf(span.first),
      parameters,
      isVariadic: false,
      isMethod: !isStatic,
      isStatic: method?.has("private") ?? true,
      returns: method && returns.name !== "void" ? scalarOf(returns) : undefined,
      blocks: builder.finish(span.last),
      registers: builder.registers,
      locals: [],
      nested: [],
      isPartial: builder.isPartial,
    };
  }
}

/** A method that the project declares, with or without a body. */
export class DeclaredCallee implements Callee {
  readonly name: string;
  readonly isDeclared = true;
  readonly mayBeMacro = false;
  readonly neverReturns = false;
  private readonly defined: JavaDefinition | undefined;

  constructor(readonly method: MethodSymbol) {
    const { body, name } = method.syntax;
    this.name = name === "new" ? `new ${method.owner.syntax.name}` : name;
    this.defined = body && new JavaDefinition(method.owner, body, method);
  }

  definition(): JavaDefinition | undefined {
    return this.defined;
  }
}

export function calleeOf(method: MethodSymbol): DeclaredCallee {
  method.callee ??= new DeclaredCallee(method);
  return method.callee;
}

/** The initialisers come first. */
export function definitionsIn(owner: ClassSymbol): readonly JavaDefinition[] {
  owner.definitions ??= [
    ...owner.syntax.initialisers.map((each) => new JavaDefinition(owner, each.span, undefined, [each])),
    ...owner.methods.flatMap((method) => calleeOf(method).definition() ?? []),
  ];
  return owner.definitions;
}
