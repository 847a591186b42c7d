/** Whole declarations, in a file, a record or a function. */
import { constantOf, typeOf } from "./evaluate.js";
import { bindingTypes } from "./lower-ranges.js";
import { type Declarator, parseDeclarator, parsePointers, parseTypeName } from "./parse-declarators.js";
import { parseConditional } from "./parse-expressions.js";
import { completed, parseInitialiser, parseList } from "./parse-initialisers.js";
import { endOfItem, parseName } from "./parse-names.js";
import { parseAttributes, parseSpecifiers, Specifiers } from "./parse-specifiers.js";
import { isClosing, isOpening, type Parser } from "./parser.js";
import type { Enumerator, FunctionSymbol, RecordBody, RecordDefinition, TypeSymbol, Variable } from "./symbols.js";
import type { LocalDeclaration } from "./syntax.js";
import {
  constOf,
  deduced,
  type FunctionType,
  hasAuto,
  referenceTo,
  referred,
  type Type,
  UNKNOWN,
  VOID,
} from "./types.js";

interface Owner {
  readonly record: RecordDefinition;
  readonly body: RecordBody;
}

const STATIC_ASSERTIONS: ReadonlySet<string> = new Set(["_Static_assert", "static_assert"]);

/** Moves past the next `;`, or past a body. */
export function skipDeclaration(p: Parser): void {
  const end = p.find(p.position, ";", "{");
  p.moveTo(p.textAt(end) === "{" ? p.after(end) : end + 1);
}

/** `template <…>`: its types are unknown, and its values are constants. */
export function parseTemplateHeads(p: Parser): (TypeSymbol | Enumerator)[] {
  const parameters: (TypeSymbol | Enumerator)[] = [];
  while (p.accept("template") && p.accept("<")) {
    for (let depth = 1, first = p.position; depth > 0 && p.text; isOpening(p.text) ? p.skipBrackets() : p.next()) {
      if (depth === 1 && first >= 0 && /^[,>=]$/.test(p.text) && p.isWord(p.position - 1)) {
        const name = p.peek(-1);
        const isConcept = p.textAt(first + 1) === "::" && !p.textAt(first + 2).endsWith("_t");
        const isValue = !isConcept && !/^(typename|class|template|[A-Z].*)$/.test(p.textAt(first));
        const value = { op: "constant", name } as const;
        parameters.push(
          isValue
            ? { kind: "enumerator", name, owners: [], value, type: UNKNOWN }
            : { kind: "typedef", name, owners: [], type: { kind: "unknown", name } },
        );
      }
      if (depth === 1 && (p.is("=") || p.is(","))) first = p.is(",") ? p.position + 1 : -1;
      depth += p.is("<") ? 1 : p.is(">") ? -1 : 0;
    }
    if (p.accept("requires")) {
      do {
        if (p.is("(")) p.skipBrackets();
        else parseName(p, true);
      } while (p.accept("&&") || p.accept("||"));
    }
  }
  return parameters;
}

function parseUsing(p: Parser): void {
  if (p.isWord() && (p.peek() === "=" || p.peek() === "[")) {
    const name = p.word();
    parseAttributes(p, new Specifiers());
    p.expect("=");
    p.scope.declare({ kind: "typedef", name, owners: p.scope.owners, type: p.attempt(parseTypeName) ?? UNKNOWN });
  }
  p.moveTo(p.find(p.position, ";") + 1);
}

export function functionSymbol(
  p: Parser,
  specifiers: Specifiers,
  declarator: Declarator,
  type: FunctionType,
  record: RecordDefinition | undefined,
): FunctionSymbol {
  const { name } = declarator;
  const isStatic = specifiers.words.includes("static");
  const isSpecial = name.startsWith("~") || (p.isCpp && !specifiers.hasType && !name.startsWith("operator"));
  return {
    kind: "function",
    name,
    owners: p.scope.owners,
    unit: p.unit,
    type: isSpecial || hasAuto(type.returns) ? { ...type, returns: isSpecial ? VOID : UNKNOWN } : type,
    record,
    isStatic,
    hasThis: record !== undefined && !isStatic && !/^operator (new|delete)/.test(name),
    isVirtual: specifiers.words.includes("virtual") || declarator.isOverride,
    neverReturns: specifiers.neverReturns || declarator.neverReturns,
    isDefaulted: p.is("=") && p.peek() !== "0",
  };
}

/** Skips a constructor's initialisers and a body, and tells whether there was one. */
function skipBody(p: Parser): boolean {
  p.accept("try");
  if (p.is(":")) {
    while (p.text && !(p.is("{") && (isClosing(p.peek(-1)) || p.peek(-1) === "..."))) {
      if (isOpening(p.text)) p.skipBrackets();
      else p.next();
    }
  }
  if (!p.is("{")) return false;
  p.skipBrackets();
  while (p.is("catch")) p.moveTo(p.after(p.after(p.position + 1)));
  return true;
}

function parseOuterVariable(
  p: Parser,
  specifiers: Specifiers,
  declarator: Declarator,
  owner: Owner | undefined,
): Variable {
  const { words } = specifiers;
  const { name, at } = declarator;
  const isConstant = p.isCpp && declarator.type.isConst && !words.includes("extern") && !p.scope.record;
  const linkage = !owner && (words.includes("static") || isConstant) ? "internal" : "external";
  const variable = p.variable(name, at, declarator.type, owner && !words.includes("static") ? "member" : linkage);
  if (owner && variable.storage === "member") {
    const bits = p.accept(":") ? (constantOf(parseConditional(p), p.unit) ?? Number.NaN) : undefined;
    parseAttributes(p, declarator);
    const alignment = declarator.alignment ?? specifiers.alignment;
    if (alignment) variable.type = { ...variable.type, alignment };
    owner.body.members.push({ variable, bits, isPacked: declarator.isPacked || specifiers.isPacked });
  }
  const isDirect = p.is("(");
  if (isDirect || p.accept("=") || p.is("{")) {
    variable.type = completed(p, variable.type);
    const isTable = p.is("{") && variable.type.kind === "array" && !owner;
    const end = endOfItem(p, p.position);
    if (isTable) p.moveTo(end);
    variable.initialiser = isTable ? tableAt(at) : p.defer(end, isDirect ? parseList : parseInitialiser);
    if (hasAuto(variable.type)) {
      const value = variable.initialiser?.();
      variable.type = deduced(variable.type, value ? typeOf(value, p.unit) : UNKNOWN);
    }
  }
  if (words.includes("constexpr")) variable.type = constOf(variable.type);
  return variable;
}

function tableAt(at: Variable["at"]): Variable["initialiser"] {
  return () => ({ kind: "table", at });
}

function parseBindings(p: Parser, specifiers: Specifiers): LocalDeclaration | undefined {
  if (!p.isCpp || specifiers.type.kind !== "auto" || !(p.is("[") || (p.peek() === "[" && !p.isWord())))
    return undefined;
  const variable = p.variable("", p.token, parsePointers(p, specifiers.type, specifiers), "automatic");
  const bindings: Variable[] = [];
  while (p.accept("[") || p.accept(",")) bindings.push(p.variable(p.text, p.next(), referenceTo(UNKNOWN), "automatic"));
  p.expect("]");
  for (const binding of bindings) p.scope.declare(binding);
  return finishLocal(p, { kind: "declaration", at: variable.at, variable, initialiser: undefined, bindings });
}

/** Gives an `auto` variable, and the names bound to its parts, their types. */
export function deduceLocal(p: Parser, { variable, bindings }: LocalDeclaration, actual: Type): void {
  variable.type = deduced(variable.type, actual);
  if (!bindings) return;
  const types = bindingTypes(referred(variable.type), p.unit);
  bindings.forEach((binding, index) => {
    binding.type = referenceTo(types[index] ?? UNKNOWN);
  });
}

function finishLocal(p: Parser, declaration: LocalDeclaration): LocalDeclaration {
  const { variable } = declaration;
  const isDirect = p.isCpp && p.is("(");
  if (!isDirect && !p.accept("=") && !(p.isCpp && p.is("{"))) return declaration;
  variable.type = completed(p, variable.type);
  const initialiser = isDirect ? parseList(p) : parseInitialiser(p);
  variable.initialiser = () => initialiser;
  if (hasAuto(variable.type)) {
    const value = initialiser.kind === "list" && initialiser.items.length === 1 ? initialiser.items[0] : initialiser;
    deduceLocal(p, declaration, typeOf(value, p.unit, p.self));
  }
  return { ...declaration, initialiser };
}

export function parseLocal(p: Parser, specifiers: Specifiers, given?: Declarator): LocalDeclaration {
  const bound = given ? undefined : parseBindings(p, specifiers);
  if (bound) return bound;
  const declarator = given ?? parseDeclarator(p, specifiers.type, false);
  const { name, at, type } = declarator;
  if (!name) p.fail();
  const isStatic = specifiers.words.some((word) => word === "static" || /thread/i.test(word));
  const owners = isStatic ? [...p.scope.owners, p.functionName] : p.scope.owners;
  const variable = p.variable(name, at, type, isStatic ? "static" : "automatic", owners);
  const cleanup = declarator.cleanup ?? specifiers.cleanup;
  if (cleanup) variable.isInMemory = true;
  p.scope.declare(variable);
  return finishLocal(p, { kind: "declaration", at, variable, initialiser: undefined, cleanup });
}

function declareTypedef(p: Parser, { name, type, alignment, isResized }: Declarator): void {
  let named = isResized ? UNKNOWN : type;
  if (named.kind === "record" && named.definition?.name === "") {
    named.definition.name = name;
    named = { ...named, name };
  }
  p.scope.declare({ kind: "typedef", name, owners: p.scope.owners, type: alignment ? { ...named, alignment } : named });
}

/** A struct or union without a name lends its members to the record around it. */
function declareAnonymous(p: Parser, { type, isGuessed }: Specifiers, owner: Owner): void {
  const isAnonymous = type.kind === "record" && (type.name === "" || (!p.isCpp && p.peek(-1) !== "}"));
  if (isGuessed) p.fail();
  if (!isAnonymous) return;
  owner.body.members.push({ variable: p.variable("", p.token, type, "member"), isPacked: false });
  if (p.isCpp) for (const [name, meaning] of type.definition?.body().names ?? []) owner.body.names.set(name, meaning);
}

function parseDeclarators(p: Parser, specifiers: Specifiers, owner: Owner | undefined): LocalDeclaration[] {
  const locals: LocalDeclaration[] = [];
  const { scope } = p;
  const { words } = specifiers;
  const isLocal = p.isInFunction && !words.includes("extern");
  do {
    const bound = isLocal ? parseBindings(p, specifiers) : undefined;
    if (bound) {
      locals.push(bound);
      break;
    }
    const declarator = parseDeclarator(p, specifiers.type, false);
    if (!declarator.name && !(owner && p.is(":"))) p.fail();
    if (words.includes("typedef")) declareTypedef(p, declarator);
    else if (declarator.type.kind === "function") {
      const symbol = functionSymbol(p, specifiers, declarator, declarator.type, owner?.record);
      p.scope = scope;
      if (!words.includes("friend")) scope.declare(symbol);
      else owner?.body.friends.push({ ...symbol, record: undefined, hasThis: false });
      if (owner && symbol.isVirtual) owner.body.hasVirtuals = true;
      if (p.accept("=")) p.next();
      else if (p.functionName === symbol.name && !p.isInFunction) return locals;
      else if (skipBody(p)) {
        // A function inside a function is not lowered.
        p.isPartial = true;
        return locals;
      }
    } else if (isLocal) locals.push(parseLocal(p, specifiers, declarator));
    else scope.declare(parseOuterVariable(p, specifiers, declarator, owner));
    p.scope = scope;
  } while (p.accept(","));
  if (p.text && !(owner && p.is("}"))) p.expect(";");
  return locals;
}

/** Declares its names in the parser's scope, and returns those that are a function's own variables. */
export function parseDeclaration(p: Parser, owner?: Owner): LocalDeclaration[] {
  const { scope } = p;
  const outer = scope.templateParameters;
  if (p.isCpp && p.is("template")) scope.templateParameters = parseTemplateHeads(p);
  try {
    if (STATIC_ASSERTIONS.has(p.text) || (p.isCpp && (p.is("namespace") || p.is("concept")))) skipDeclaration(p);
    else if (p.isCpp && p.accept("using")) parseUsing(p);
    else {
      const specifiers = parseSpecifiers(p);
      if (!p.is(";")) return parseDeclarators(p, specifiers, owner);
      if (owner && !specifiers.words.includes("friend")) declareAnonymous(p, specifiers, owner);
      p.next();
    }
    return [];
  } finally {
    // A record's members are parsed later, and in a file they still need the parameters.
    if (owner) scope.templateParameters = outer;
  }
}
