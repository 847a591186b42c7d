import { Attachment } from "../base/attachment.js";
import { buildControlFlow } from "../code/graph/control-flow.js";
import { LimitError } from "../code/source/limits.js";
import type { Declared, Macro, Outline, RecordType } from "../code/source/outline.js";
import { loadedParser } from "../code/source/parsers.js";
import type { Language, SourceFunction } from "../code/source/syntax.js";
import { lex } from "../code/source/tokens/lexer.js";
import { type Definition, parseDefinition, SourceUnit } from "../code/source/unit.js";
import { assignedNames, isNotable, isNotableMacro, type NameKind, NOTABLE } from "./entries.js";
import type { Library } from "./library.js";
import type { NumberType } from "./numbers.js";
import type { Asked } from "./parts.js";
import { Schedule } from "./schedule.js";

/** The other files of a project, as one of its files sees them. */
export interface Neighbourhood {
  /** The one file that declares a name, or the nearest. It must have all the `flags`. */
  unitWith(kind: NameKind, name: string, flags?: number): SourceUnit | undefined;
  has(kind: NameKind, name: string): boolean;
  /** Where to note the names that are looked up in a file. */
  askedIn(unit: SourceUnit): Asked;
  /** The entries of the `.properties` file with this name. */
  properties(name: string): ReadonlyMap<string, string> | undefined;
}

export interface Found {
  readonly declared: Declared;
  readonly unit: SourceUnit;
}

export interface FoundMacro {
  readonly macros: readonly Macro[];
  readonly unit: SourceUnit;
  readonly isNotable: boolean;
}

export interface Callee {
  readonly source: SourceFunction;
  readonly unit: SourceUnit;
  readonly schedule: Schedule;
  /** No subclass can replace it. */
  readonly isFinal: boolean;
}

export interface CalleeQuery {
  readonly name: string;
  /** The classes and namespaces to look in, outermost first. */
  readonly owners: readonly string[];
  readonly arity: number;
  /** It is called on an object or a class, so a function of the same name outside `owners` is no match. */
  readonly isMethod: boolean;
  /** A callee with more tokens than this is wanted only if it is notable. */
  readonly longest: number;
}

const MOST_EXPRESSIONS = 5000;
const LONGEST_ALIAS_CHAIN = 200;

const callees = new Attachment<Definition, Callee | null>();
const expressions = new Map<string, SourceFunction | undefined>();

/** A name, as it is looked up from within some classes. */
function scoped(name: string, owners: readonly string[]): string {
  return owners.length > 0 ? `${owners.join(".")}.${name}` : name;
}

/**
 * Resolves the names that one file's functions use: in the file where the name stands, and then in its project. An
 * answer is remembered under all that decides it, so that no function's facts depend on which others were analysed.
 */
export class Surroundings {
  private readonly answers: Map<SourceUnit | undefined, Map<string, unknown>[]> = new Map();
  private readonly numberTypes: Map<string, NumberType | null> = new Map();

  constructor(
    private readonly own: SourceUnit | undefined,
    private readonly language: Language,
    readonly library: Library,
    private readonly project?: Neighbourhood,
  ) {}

  private remembered<Answer>(unit: SourceUnit | undefined, question: number, key: string, find: () => Answer): Answer {
    let tables = this.answers.get(unit);
    if (!tables) {
      tables = [new Map(), new Map(), new Map(), new Map(), new Map(), new Map()];
      this.answers.set(unit, tables);
    }
    const known = tables[question].get(key);
    if (known !== undefined) return (known ?? undefined) as Answer;
    const answer = find();
    tables[question].set(key, answer ?? null);
    return answer;
  }

  /** Every look into a file goes through these two, since a kept result holds only while their answers do. */
  private outlineFor(name: string, unit: SourceUnit | undefined): Outline | undefined {
    if (unit) this.project?.askedIn(unit).declarations.add(name);
    return unit?.outline;
  }

  private functionsIn(unit: SourceUnit, name: string, owner?: string): readonly Definition[] {
    this.project?.askedIn(unit).functions.add(name);
    return unit.functionsNamed(name, owner);
  }

  macro(name: string, unit: SourceUnit | undefined): FoundMacro | undefined {
    return this.remembered(unit, 0, name, () => {
      const home = this.outlineFor(name, unit)?.macros.has(name) ? unit : this.project?.unitWith("macro", name);
      const macros = this.outlineFor(name, home)?.macros.get(name);
      return home && macros && { macros, unit: home, isNotable: isNotableMacro(macros[0], this.library) };
    });
  }

  /** Also true when it is not known which of several macros is meant, or whether a function of that name is. */
  mayBeMacro(name: string, unit: SourceUnit | undefined): boolean {
    return this.remembered(unit, 5, name, () =>
      Boolean(this.outlineFor(name, unit)?.macros.has(name) || this.project?.has("macro", name)),
    );
  }

  record(name: string, unit: SourceUnit | undefined): RecordType | undefined {
    return this.remembered(
      unit,
      1,
      name,
      () =>
        this.outlineFor(name, unit)?.records.get(name) ??
        this.outlineFor(name, this.project?.unitWith("record", name))?.records.get(name),
    );
  }

  /** A global, a constant, or a field of one of `owners`. */
  variable(name: string, owners: readonly string[], unit: SourceUnit | undefined): Found | undefined {
    return this.remembered(unit, 2, scoped(name, owners), () => {
      const local = unit && this.variableIn(unit, name, owners);
      if (local && (local.declared.value || local.declared.size || this.language === "java")) return local;
      for (const owner of owners.toReversed()) {
        const field = this.language === "java" ? undefined : this.record(owner, unit)?.fields.get(name);
        if (field && unit) return { declared: field, unit };
        const home = this.language === "java" ? this.project?.unitWith("variable", `${owner}.${name}`) : undefined;
        if (home) return this.variableIn(home, name, [owner]);
      }
      const home = this.language === "java" ? undefined : this.project?.unitWith("variable", `.${name}`);
      return (home && this.variableIn(home, name, [])) ?? local;
    });
  }

  /** Whether any code in the project assigns something of this name. */
  isAssigned(name: string, unit: SourceUnit): boolean {
    // The project is asked first, so that it records the question.
    return (
      (this.project?.has("assigned", name) ?? false) ||
      assignedNames(unit).has(name) ||
      (this.own !== undefined && assignedNames(this.own).has(name))
    );
  }

  numberType(base: string): NumberType | undefined {
    let type = this.numberTypes.get(base);
    if (type === undefined) {
      type = this.throughAliases(base) ?? null;
      this.numberTypes.set(base, type);
    }
    return type ?? undefined;
  }

  private throughAliases(base: string, depth: number = 0): NumberType | undefined {
    const type = this.library.numberType(base);
    if (type || this.language === "java" || depth === LONGEST_ALIAS_CHAIN || !/^\w+$/.test(base)) return type;
    const alias =
      this.outlineFor(base, this.own)?.aliases.get(base) ??
      this.outlineFor(base, this.project?.unitWith("alias", base))?.aliases.get(base);
    return alias && alias.pointers + alias.dimensions === 0 ? this.throughAliases(alias.base, depth + 1) : undefined;
  }

  hasFunction(name: string, owners: readonly string[], unit: SourceUnit | undefined): boolean {
    return this.remembered(unit, 3, scoped(name, owners), () => {
      const isHere = unit !== undefined && this.functionsIn(unit, name).length > 0;
      return isHere || [...owners, ""].some((owner) => this.project?.has("function", `${owner}.${name}`));
    });
  }

  /** The name goes into `read` if the answer depends on a function's body. */
  callee(query: CalleeQuery, unit: SourceUnit | undefined, read: Set<string>): Callee | undefined {
    const { name, owners, arity, isMethod, longest } = query;
    const found = this.remembered(unit, 4, scoped(name, owners), (): Map<number, Definition | null> => new Map());
    const variant = 4 * arity + (isMethod ? 2 : 0) + (longest === 0 ? 1 : 0);
    let definition = found.get(variant);
    if (definition === undefined) {
      definition = this.definitionFor(query, unit) ?? null;
      found.set(variant, definition);
      if (definition) this.project?.askedIn(definition.unit).bodies.add(name);
    }
    if (!definition) return undefined;
    read.add(name);
    const isWanted = definition.site.last - definition.site.body <= longest || isNotable(definition, this.library);
    return isWanted ? calleeOf(definition) : undefined;
  }

  private definitionFor(query: CalleeQuery, unit: SourceUnit | undefined, depth: number = 0): Definition | undefined {
    const { name, owners, isMethod } = query;
    const mustBeNotable = query.longest === 0;
    const scopes = isMethod ? owners.toReversed() : [...owners.toReversed(), ""];
    for (const owner of scopes) {
      const here = unit && this.fitting(unit, owner, query);
      if (here?.length) return here.length === 1 ? here[0] : undefined;
    }
    // A method stored alone has no class around it, and those of its context do.
    const any = unit && !isMethod && this.language === "java" ? this.fitting(unit, undefined, query) : [];
    if (any.length === 1) return any[0];
    for (const owner of scopes) {
      const home = this.project?.unitWith("function", `${owner}.${name}`, mustBeNotable ? NOTABLE : 0);
      const there = home && this.fitting(home, owner, query);
      if (there?.length) return there.length === 1 ? there[0] : undefined;
    }
    const base =
      mustBeNotable || depth > 2 || owners.length === 0
        ? undefined
        : this.record(owners[owners.length - 1], unit)?.bases[0];
    return base === undefined
      ? undefined
      : this.definitionFor({ ...query, owners: [base], isMethod: true }, unit, depth + 1);
  }

  private variableIn(unit: SourceUnit, name: string, owners: readonly string[]): Found | undefined {
    const all =
      this.outlineFor(name, unit)
        ?.variables.get(name)
        ?.filter(({ owner }) => owner === "" || owners.length === 0 || owners.includes(owner)) ?? [];
    const valued = all.filter(({ value }) => value);
    // Two values are the arms of an `#if`, or two classes' fields.
    const declared = valued.length > 1 ? { ...valued[0], value: undefined } : (valued[0] ?? all[0]);
    return declared && { declared, unit };
  }

  private fitting(unit: SourceUnit, owner: string | undefined, { name, arity }: CalleeQuery): Definition[] {
    const named = this.functionsIn(unit, name, owner);
    const exact = named.filter(({ site }) => site.parameters.length === arity);
    return exact.length > 0 || unit.language === "java"
      ? exact
      : named.filter(({ site }) => site.parameters.length < arity);
  }

  properties(path: string): ReadonlyMap<string, string> | undefined {
    return this.project?.properties(path.slice(path.lastIndexOf("/") + 1));
  }

  /** Parses a macro's or an initialiser's tokens, as the value that a function returns. */
  expression(words: readonly string[], parameters: readonly string[], owner: string): SourceFunction | undefined {
    const declared = parameters.map((name) => `${this.language === "java" ? "Object" : "auto"} ${name}`);
    const method = `void f(${declared.join(", ")}) { return ${words.join(" ")}; }`;
    const text = owner ? `${this.language === "java" ? "class" : "struct"} ${owner} { ${method} };` : method;
    const key = `${this.language} ${text}`;
    if (!expressions.has(key)) {
      if (expressions.size >= MOST_EXPRESSIONS) expressions.clear();
      const [definition] = new SourceUnit(lex(text, this.language), this.language).definitions;
      expressions.set(key, definition && parsed(definition));
    }
    return expressions.get(key);
  }
}

function parsed(definition: Definition): SourceFunction | undefined {
  const parser = loadedParser(definition.unit.language);
  try {
    return parser && parseDefinition(definition, parser);
  } catch (error) {
    if (error instanceof LimitError) return undefined;
    throw error;
  }
}

function calleeOf(definition: Definition): Callee | undefined {
  const { unit } = definition;
  if (callees.get(definition) === undefined) {
    const source = parsed(definition);
    const flow = source && buildControlFlow(source);
    const isFinal =
      source?.tokens.slice(0, source.signature.last).some(({ text }) => /^(static|private|final)$/.test(text)) ?? false;
    callees.set(
      definition,
      source && flow ? { source, unit, schedule: new Schedule(flow.nodes, flow.edges), isFinal } : null,
    );
  }
  return callees.get(definition) ?? undefined;
}
