import { checkDepth, MAX_SCOPE_DEPTH } from "../../../code/source/limits.js";
import type { Span } from "../../../code/source/syntax.js";
import type { PackedRun } from "./packed-run.js";
import { NO_MODIFIERS, Parser, UNREAD } from "./parser.js";
import type { ClassSyntax, FieldSyntax, FileSyntax, Modifiers, TypeName } from "./syntax.js";

/** Methods and fields outside any class, as in a compact source file or a lone function, go into one of this name. */
export const IMPLICIT_CLASS: string = "";

const CONSTANT: Modifiers = { words: ["public", "static", "final"], annotations: [] };

const ENDS_VALUE: ReadonlySet<string> = new Set([",", ";", "}", ""]);

export function parseFile(run: PackedRun): FileSyntax {
  const parser = new Parser(run);
  const [imports, staticImports]: string[][] = [[], []];
  const top = classOf("class", IMPLICIT_CLASS, NO_MODIFIERS, []);
  let own = "";
  const rest = (): string => {
    const name = parser.list(() => (parser.accept("*") ? "*" : parser.name()), ".").join(".");
    // The lexer makes one token of `.*`.
    const whole = parser.accept(".*") ? `${name}.*` : name;
    // A lost semicolon must not take the class after it.
    if (!parser.accept(";")) parser.unread.push(parser.lineAt(parser.at - 1));
    return whole;
  };
  while (parser.at < run.length) {
    parser.recovering(() => {
      const start = parser.at;
      const modifiers = parser.modifiers();
      if (parser.accept("package")) own = rest();
      else if (parser.peek() === "import" && parser.peek(1) === "module" && run.isIdentifier(parser.at + 2)) {
        parser.at += 2;
        rest();
      } else if (parser.accept("import")) (parser.accept("static") ? staticImports : imports).push(rest());
      else if (/^(open|module)$/.test(parser.peek()) && parser.peek(2) !== "(") parser.at = run.length;
      else parseMember(parser, top, modifiers, start);
    });
  }
  const isImplicit = top.methods.length + top.fields.length > 0;
  return { package: own, imports, staticImports, classes: isImplicit ? [top] : top.classes, unread: parser.unread };
}

function classOf(
  kind: ClassSyntax["kind"],
  name: string,
  modifiers: Modifiers,
  supertypes: readonly TypeName[],
  variables: ClassSyntax["variables"] = [],
): ClassSyntax {
  return { kind, name, modifiers, variables, supertypes, fields: [], methods: [], classes: [], initialisers: [] };
}

export function startsClass(parser: Parser): boolean {
  const text = parser.peek();
  if (text === "record") return parser.run.isIdentifier(parser.at + 1) && /^[(<]$/.test(parser.peek(2));
  return text === "class" || text === "interface" || text === "enum" || text === "@";
}

export function parseClass(parser: Parser, modifiers: Modifiers, isLocal: boolean = false): ClassSyntax {
  parser.accept("@");
  const kind = parser.run.text(parser.at++) as ClassSyntax["kind"];
  const name = parser.name();
  const variables = parser.typeVariables();
  const components = kind === "record" ? parser.bracketed(() => parseParameter(parser)) : [];
  const [bases, interfaces] = ["extends", "implements", "permits"].map((word) =>
    parser.accept(word) ? parser.list(() => parser.type()) : [],
  );
  const declared = classOf(kind, name, modifiers, [...bases, ...interfaces], variables);
  declared.fields.push(...components);
  if (isLocal) checkBraces(parser);
  parseBody(parser, declared);
  return declared;
}

export function parseAnonymousClass(parser: Parser, supertype: TypeName): ClassSyntax {
  const declared = classOf("class", "", NO_MODIFIERS, [supertype]);
  checkBraces(parser);
  parseBody(parser, declared);
  return declared;
}

/** Each method has a parser of its own, so none sees how deep the classes within methods go. */
function checkBraces({ run, at }: Parser): void {
  const last = run.partner(at);
  for (let [inner, depth] = [at, 0]; inner < last && last - at > MAX_SCOPE_DEPTH; inner++) {
    const text = run.text(inner);
    if (text === "{") checkDepth(++depth, MAX_SCOPE_DEPTH);
    else if (text === "}") depth--;
  }
}

function parseBody(parser: Parser, declared: ClassSyntax): void {
  parser.expect("{");
  parser.nested(() => {
    if (declared.kind === "enum") parser.recovering(() => parseConstants(parser, declared));
    while (parser.peek() !== "}" && parser.at < parser.run.length) {
      const start = parser.at;
      parser.recovering(() => parseMember(parser, declared, parser.modifiers(), start));
    }
    if (!parser.accept("}")) parser.unread.push(parser.lineAt(parser.at));
  });
}

function parseConstants(parser: Parser, declared: ClassSyntax): void {
  const type: TypeName = { name: declared.name, parameters: [], dimensions: 0 };
  while (parser.peek() !== ";" && parser.peek() !== "}") {
    if (parser.accept(",")) continue;
    parser.modifiers();
    const { at } = parser;
    const field: FieldSyntax = { name: parser.name(), at, type, modifiers: CONSTANT };
    declared.fields.push(field);
    if (parser.peek() === "(") addInitialiser(parser, declared, true, parser.skip());
    if (parser.peek() === "{") declared.classes.push(parseAnonymousClass(parser, type));
  }
}

function addInitialiser(parser: Parser, to: ClassSyntax, isStatic: boolean, span: Span, field?: FieldSyntax): void {
  const [startLine, endLine] = [parser.lineAt(field?.at ?? span.first), parser.lineAt(span.last)];
  to.initialisers.push({ isStatic, span, field, startLine, endLine });
}

function parseMember(parser: Parser, owner: ClassSyntax, modifiers: Modifiers, start: number): void {
  if (parser.accept(";")) return;
  if (parser.peek() === "{") addInitialiser(parser, owner, modifiers.words.includes("static"), parser.skip());
  else if (startsClass(parser)) owner.classes.push(parseClass(parser, modifiers));
  else {
    const variables = parser.typeVariables();
    const isConstructor = parser.run.isIdentifier(parser.at) && /^[({]$/.test(parser.peek(1));
    const type = isConstructor ? undefined : parser.type();
    if (type && parser.peek(1) !== "(") {
      parseFields(parser, owner, type, modifiers);
      return;
    }
    const [line, name] = [parser.lineAt(parser.at), parser.name()];
    const isCompact = parser.peek() === "{";
    const declared = isCompact
      ? owner.fields.filter((field) => !field.modifiers.words.includes("static"))
      : parser.bracketed(() => parseParameter(parser)).filter((each) => each.name !== "this");
    // An array that has grown has room to spare.
    const parameters = declared.slice();
    const isVariadic = parser.run.text(parser.at - 3) === "...";
    const returns = type && parser.withDimensions(type);
    if (parser.accept("throws")) parser.list(() => parser.type());
    if (parser.accept("default")) skipValue(parser);
    const body = parser.peek() === "{" ? parser.skip() : undefined;
    if (!body) parser.expect(";");
    else if (body.first === body.last) throw UNREAD;
    const [startLine, endLine] = [parser.lineAt(start), parser.lineAt(parser.at - 1)];
    const method = { modifiers, variables, returns, parameters, isVariadic, body, line, startLine, endLine };
    owner.methods.push({ name: isConstructor ? "new" : name, ...method });
  }
}

function parseFields(parser: Parser, owner: ClassSyntax, base: TypeName, stated: Modifiers): void {
  const modifiers = owner.kind === "interface" ? { ...stated, words: CONSTANT.words } : stated;
  parser.list(() => {
    const { at } = parser;
    const name = parser.name();
    const type = parser.withDimensions(base);
    const field: FieldSyntax = { name, at, type, modifiers, value: parser.accept("=") ? skipValue(parser) : undefined };
    owner.fields.push(field);
    if (field.value) addInitialiser(parser, owner, modifiers.words.includes("static"), field.value, field);
  });
  parser.expect(";");
}

function skipValue(parser: Parser): Span {
  const { run, at: first } = parser;
  while (!ENDS_VALUE.has(parser.peek())) {
    const follows = run.text(parser.at - 1);
    // `a < b, c > d` is rarer than a type's arguments.
    const isTyped = parser.peek() === "<" && (follows === "." || /^[A-Z]/.test(follows));
    parser.at = Math.max(run.next(parser.at), isTyped ? run.afterTypeArguments(parser.at) : 0);
  }
  return { first, last: parser.at - 1 };
}

export function parseParameter(parser: Parser): FieldSyntax {
  const modifiers = parser.modifiers();
  const type = parser.type();
  const spread = Number(parser.accept("..."));
  const { at } = parser;
  // The object may be declared as a parameter, to bear annotations.
  if (parser.peek(1) === "." && parser.peek(2) === "this") parser.at += 2;
  const name = parser.accept("this") ? "this" : parser.name();
  return { name, at, modifiers, type: parser.withDimensions(type, spread) };
}
