/** The cursor that all of Java's parsers share, and what they all read: types, annotations and modifiers. */
import { checkDepth, MAX_SYNTAX_DEPTH } from "../../../code/source/limits.js";
import type { Span } from "../../../code/source/syntax.js";
import { words } from "../../../code/source/tokens/keywords.js";
import type { PackedRun } from "./packed-run.js";
import type { AnnotationSyntax, Modifiers, TypeName, TypeVariable } from "./syntax.js";

export const PRIMITIVES: ReadonlySet<string> = words("void boolean byte char short int long float double");
const MODIFIERS: ReadonlySet<string> = words(
  "public protected private static final abstract native synchronized transient volatile strictfp default",
);
export const NO_MODIFIERS: Modifiers = { words: [], annotations: [] };
const NO_TYPES: readonly TypeName[] = [];
const OBJECT: TypeName = { name: "Object", parameters: NO_TYPES, dimensions: 0 };

/** Thrown where the grammar does not hold. It is made once, since a stack trace is dear. */
export const UNREAD: Error = new Error("not Java");

const plainModifiers: Map<string, Modifiers> = new Map();
/** Only code that does not compile has more. */
const MOST_PLAIN_MODIFIERS = 1000;

/** Every member keeps its modifiers, and few of them differ. */
function shared({ words, annotations }: Modifiers): Modifiers {
  const key = words.length === 1 ? words[0] : words.join(" ");
  const plain = plainModifiers.get(key) ?? { words, annotations: NO_MODIFIERS.annotations };
  if (plainModifiers.size < MOST_PLAIN_MODIFIERS) plainModifiers.set(key, plain);
  return annotations.length === 0 ? plain : { words: plain.words, annotations: annotations.slice() };
}

export class Parser {
  /** The lines of what was skipped. */
  readonly unread: number[] = [];
  private depth = 0;
  /** How many `>` of the present token have closed type arguments. */
  private closed = 0;

  constructor(
    readonly run: PackedRun,
    public at: number = 0,
  ) {}

  peek(ahead: number = 0): string {
    return this.run.text(this.at + ahead);
  }

  lineAt(at: number): number {
    return this.run.line(at);
  }

  accept(text: string): boolean {
    const isThere = this.peek() === text;
    if (isThere) this.at++;
    return isThere;
  }

  expect(text: string): void {
    if (!this.accept(text)) throw UNREAD;
  }

  name(): string {
    if (!this.run.isIdentifier(this.at)) throw UNREAD;
    return this.run.text(this.at++);
  }

  /** Moves over the bracket at the cursor, and gives it with what it holds. */
  skip(): Span {
    const first = this.at;
    this.at = this.run.next(first);
    return { first, last: this.at - 1 };
  }

  list<Item>(read: () => Item, separator: string = ","): Item[] {
    const items = [read()];
    while (this.accept(separator)) items.push(read());
    return items;
  }

  bracketed<Item>(read: () => Item): Item[] {
    this.expect("(");
    const items = this.peek() === ")" ? [] : this.list(read);
    this.expect(")");
    return items;
  }

  nested<Result>(read: () => Result): Result {
    checkDepth(++this.depth, MAX_SYNTAX_DEPTH);
    const result = read();
    this.depth--;
    return result;
  }

  /** What `read` gives or, if it is not understood, nothing, with the cursor after its semicolon or block. */
  recovering<Result>(read: () => Result): Result | undefined {
    const { at, depth } = this;
    try {
      return read();
    } catch (error) {
      if (error !== UNREAD) throw error;
      this.unread.push(this.lineAt(at));
      [this.at, this.depth, this.closed] = [at, depth, 0];
      for (let text = ""; text !== ";" && text !== "{" && this.at < this.run.length; this.skip()) {
        text = this.peek();
        if (text === "}" && this.at > at) break;
      }
      return undefined;
    }
  }

  /** The type at the cursor, if there is one and `fits` what follows it. Otherwise the cursor stays. */
  typeIf(fits: (type: TypeName) => boolean): TypeName | undefined {
    const { at } = this;
    const type = this.maybeType();
    if (type && this.closed === 0 && fits(type)) return type;
    [this.at, this.closed] = [at, 0];
    return undefined;
  }

  type(): TypeName {
    const type = this.maybeType();
    if (!type) throw UNREAD;
    return type;
  }

  /** With the brackets that follow a variable's name. */
  withDimensions(type: TypeName, more: number = 0): TypeName {
    let dimensions = more;
    for (; ; this.at += 2, dimensions++) {
      while (this.peek() === "@") this.annotation();
      if (this.peek() !== "[" || this.peek(1) !== "]") break;
    }
    return dimensions === 0 ? type : { ...type, dimensions: type.dimensions + dimensions };
  }

  typeVariables(): TypeVariable[] {
    if (!this.accept("<")) return [];
    const variables = this.list(() => {
      this.modifiers();
      const name = this.name();
      return { name, bound: this.accept("extends") ? this.list(() => this.type(), "&")[0] : undefined };
    });
    if (!this.close()) throw UNREAD;
    return variables;
  }

  modifiers(): Modifiers {
    let found: { words: string[]; annotations: AnnotationSyntax[] } | undefined;
    for (;;) {
      const text = this.peek();
      const isAnnotation = text === "@" && this.peek(1) !== "interface";
      const isSealing = text === "sealed" ? this.isSealed() : this.isNonSealed();
      if (!isAnnotation && !isSealing && !MODIFIERS.has(text)) return found ? shared(found) : NO_MODIFIERS;
      found ??= { words: [], annotations: [] };
      if (isAnnotation) found.annotations.push(this.annotation());
      else {
        found.words.push(text);
        this.at += text === "non" ? 3 : 1;
      }
    }
  }

  private isSealed(): boolean {
    return /^(class|interface|@)$/.test(this.peek(1)) || MODIFIERS.has(this.peek(1));
  }

  private isNonSealed(): boolean {
    return this.peek() === "non" && this.peek(1) === "-" && this.peek(2) === "sealed";
  }

  private annotation(): AnnotationSyntax {
    const line = this.lineAt(this.at++);
    const name = this.list(() => this.name(), ".").join(".");
    const values: Record<string, Span> = {};
    if (this.peek() !== "(") return { name, line, values };
    const { first, last } = this.skip();
    for (const part of this.run.split(first + 1, last - 1, false)) {
      if (this.run.text(part.first + 1) !== "=") values.value = part;
      else values[this.run.text(part.first)] = { first: part.first + 2, last: part.last };
    }
    return { name, line, values };
  }

  private maybeType(): TypeName | undefined {
    while (this.peek() === "@") this.annotation();
    if (this.accept("?") && !this.accept("extends") && !this.accept("super")) return OBJECT;
    while (this.peek() === "@") this.annotation();
    if (!this.run.isIdentifier(this.at) && !PRIMITIVES.has(this.peek())) return undefined;
    let name = this.run.text(this.at++);
    let parameters = NO_TYPES;
    for (;;) {
      if (this.accept("<")) {
        const inner = this.nested(() => (this.peek()[0] === ">" ? [] : this.list(() => this.maybeType())));
        if (inner.includes(undefined) || !this.close()) return undefined;
        parameters = inner as TypeName[];
      }
      if (this.peek() !== "." || !(this.run.isIdentifier(this.at + 1) || this.peek(1) === "@")) break;
      for (this.at++; this.peek() === "@"; ) this.annotation();
      name += `.${this.name()}`;
    }
    return this.withDimensions({ name, parameters, dimensions: 0 });
  }

  /** Takes one `>`, of which the lexer may have made `>>` or `>>>`. */
  private close(): boolean {
    const text = this.peek();
    if (text !== ">" && text !== ">>" && text !== ">>>") return false;
    if (++this.closed === text.length) [this.at, this.closed] = [this.at + 1, 0];
    return true;
  }
}
