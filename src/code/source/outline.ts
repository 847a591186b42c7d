import type { FunctionSite } from "./site.js";
import type { Language, Span, TypeName } from "./syntax.js";
import { readDeclaration } from "./tokens/declarations.js";
import { words } from "./tokens/keywords.js";
import type { Directive } from "./tokens/lexer.js";
import type { TokenRun } from "./tokens/run.js";

/** A variable outside any function, a field or an enum's constant. Expressions are kept as their tokens' text. */
export interface Declared {
  readonly name: string;
  /** Its struct or class, or empty. */
  readonly owner: string;
  readonly type: TypeName;
  /** There is one for the whole program, not one in each object. */
  readonly isStatic: boolean;
  /** Other files cannot name it, unless they include this one. */
  readonly isPrivate: boolean;
  readonly isConstant: boolean;
  /** The size of an array's first dimension. */
  readonly size?: readonly string[];
  readonly value?: readonly string[];
}

export interface RecordType {
  readonly name: string;
  readonly isUnion: boolean;
  readonly bases: readonly string[];
  readonly fields: Map<string, Declared>;
  /** It has no methods, bases or default values, so declaring one sets nothing. */
  isPlain: boolean;
}

export interface Macro {
  /** Absent for one that takes no arguments. */
  readonly parameters?: readonly string[];
  readonly body: readonly string[];
}

/** What a file declares outside its functions, each kind by name. */
export interface Outline {
  readonly variables: Map<string, Declared[]>;
  readonly records: Map<string, RecordType>;
  readonly aliases: Map<string, TypeName>;
  /** One for each arm of an `#if` that defines it. */
  readonly macros: Map<string, Macro[]>;
}

const RECORDS = words("struct union class interface record");
const BEFORE_BASES = words(": extends implements permits");
const MODIFIERS = words("public protected private transient :");
const NOT_VARIABLES = words("using import package friend template return");
const INT: TypeName = { base: "int", pointers: 0, dimensions: 0, reference: false, constant: true };
/** Longer values are tables, which no analysis reads. */
const LONGEST_VALUE = 80;

function append<Item>(map: Map<string, Item[]>, name: string, item: Item): void {
  const items = map.get(name);
  if (items) items.push(item);
  else map.set(name, [item]);
}

class OutlineReader {
  readonly outline: Outline = { variables: new Map(), records: new Map(), aliases: new Map(), macros: new Map() };
  private readonly bodies: ReadonlyMap<number, number>;

  constructor(
    private readonly run: TokenRun,
    sites: readonly FunctionSite[],
    private readonly java: boolean,
  ) {
    this.bodies = new Map(sites.map(({ body, last }) => [body, last]));
  }

  scope(first: number, last: number, record?: RecordType): void {
    const { run } = this;
    let start = first;
    let inline: RecordType | undefined;
    for (let at = first; at <= last; ) {
      const text = run.text(at);
      const bodyEnd = this.bodies.get(at);
      if (bodyEnd !== undefined) {
        if (record) record.isPlain = false;
        start = at = bodyEnd + 1;
      } else if (text === ";") {
        this.declaration({ first: start, last: at - 1 }, record, inline);
        inline = undefined;
        start = ++at;
      } else if (text === "{" && run.find("=", start, at) < 0) {
        inline = this.braces(start, at, record);
        at = run.next(at);
        if (!inline || this.java) [start, inline] = [at, undefined];
      } else at = run.next(at);
    }
  }

  private braces(start: number, open: number, outer: RecordType | undefined): RecordType | undefined {
    const { run } = this;
    let keyword = -1;
    for (let at = start; at < open; at = Math.max(run.next(at), run.afterTypeArguments(at))) {
      if (run.text(at) === "enum" && !this.java) return void this.constants(open);
      if (keyword < 0 && (RECORDS.has(run.text(at)) || run.text(at) === "enum")) keyword = at;
    }
    if (keyword < 0) {
      const isScope = run.find("namespace", start, open) >= 0 || run.text(open - 2) === "extern";
      return void (isScope && this.scope(open + 1, run.partner(open) - 1, outer));
    }
    let name = "";
    let bases: string[] | undefined;
    for (let at = keyword + 1; at < open; at = Math.max(run.next(at), run.afterTypeArguments(at))) {
      if (BEFORE_BASES.has(run.text(at))) bases ??= [];
      else if (!run.isIdentifier(at) || run.text(at) === "final") continue;
      else if (bases) bases.push(run.text(at));
      else name = run.text(at);
    }
    const isUnion = run.text(keyword) === "union";
    const record: RecordType = { name, isUnion, bases: bases ?? [], fields: new Map(), isPlain: !bases };
    if (name) this.outline.records.set(name, record);
    this.scope(open + 1, run.partner(open) - 1, record);
    return record;
  }

  private constants(open: number): void {
    const { run } = this;
    let base: readonly string[] | undefined = ["0"];
    let steps = 0;
    for (const { first, last } of run.split(open + 1, run.partner(open) - 1, false)) {
      if (!run.isIdentifier(first)) continue;
      if (run.text(first + 1) === "=") [base, steps] = [this.words(first + 2, last), 0];
      const isNumber = base?.length === 1 && /^(0|[1-9]\d*)$/.test(base[0]);
      const value = isNumber ? [String(Number(base?.[0]) + steps)] : steps === 0 ? base : undefined;
      steps++;
      const name = run.text(first);
      append(this.outline.variables, name, {
        name,
        owner: "",
        type: INT,
        isStatic: true,
        isPrivate: true,
        isConstant: true,
        value,
      });
    }
  }

  private declaration(span: Span, record: RecordType | undefined, inline: RecordType | undefined): void {
    const { run } = this;
    let { first } = span;
    while (MODIFIERS.has(run.text(first))) first++;
    if (first > span.last || NOT_VARIABLES.has(run.text(first))) return;
    const parts = run.split(first, span.last, true);
    const has = (word: string): boolean => run.find(word, first, parts[0].last) >= 0;
    let shared: TypeName | undefined;
    for (const part of parts) {
      const equals = run.find("=", part.first, part.last);
      const head = { first: part.first, last: equals < 0 ? part.last : equals - 1 };
      if (run.text(head.last) === ")" || run.text(head.last) === "const") {
        if (record) record.isPlain = false;
        return;
      }
      const { name: at, type } = shared ? this.furtherName(head, shared) : this.firstName(head);
      shared ??= type;
      if (at < 0) return;
      const name = run.text(at);
      if (has("typedef")) {
        if (inline && type.pointers === 0) this.outline.records.set(name, inline);
        else this.outline.aliases.set(name, type);
        continue;
      }
      const declared: Declared = {
        name,
        owner: record?.name ?? "",
        type,
        isStatic: has("static") || !record,
        isPrivate: has("static") && !record,
        isConstant: !has("volatile") && (has("final") || has("constexpr") || (type.constant && type.pointers === 0)),
        size: run.text(at + 1) === "[" ? this.words(at + 2, run.partner(at + 1) - 1) : undefined,
        value: equals < 0 || has("volatile") ? undefined : this.words(equals + 1, part.last),
      };
      if (record && equals >= 0) record.isPlain = false;
      record?.fields.set(name, declared);
      if (this.java || declared.isStatic) append(this.outline.variables, name, declared);
    }
  }

  private firstName(head: Span): { name: number; type: TypeName } {
    let { first } = head;
    // Java's modifiers come in any order, and after annotations.
    for (let at = first; at < head.last; at = this.run.next(at))
      if (this.java && MODIFIERS.has(this.run.text(at))) first = at + 1;
    return readDeclaration(this.run, { first, last: head.last }, true, this.java ? "." : "::");
  }

  /** The `*b[2]` of `int a, *b[2]`. */
  private furtherName({ first }: Span, shared: TypeName): { name: number; type: TypeName } {
    let at = first;
    while (this.run.text(at) === "*") at++;
    const type = { ...shared, pointers: at - first, dimensions: this.run.text(at + 1) === "[" ? 1 : 0 };
    return { name: this.run.isIdentifier(at) ? at : -1, type };
  }

  private words(first: number, last: number): string[] | undefined {
    if (last < first || last - first >= LONGEST_VALUE) return undefined;
    return this.run.tokens.slice(first, last + 1).map(({ text }) => text);
  }
}

function macroOf({ words: [, , ...rest], takesArguments }: Directive): Macro {
  if (!takesArguments) return { body: rest };
  const close = rest.indexOf(")");
  return { parameters: rest.slice(1, close).filter((word) => word !== ","), body: rest.slice(close + 1) };
}

export function outlineOf(
  run: TokenRun,
  sites: readonly FunctionSite[],
  directives: readonly Directive[],
  language: Language,
): Outline {
  const reader = new OutlineReader(run, sites, language === "java");
  reader.scope(0, run.length - 1);
  for (const directive of directives) {
    const [keyword, name] = directive.words;
    if (keyword === "define" && name) append(reader.outline.macros, name, macroOf(directive));
  }
  return reader.outline;
}
