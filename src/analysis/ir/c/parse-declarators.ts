/** Declarators: the pointers, arrays and parameters around a declared name. */
import { ASSEMBLY } from "../../../code/source/tokens/keywords.js";
import { constantOf } from "./evaluate.js";
import { startsParameters } from "./guesses.js";
import { parseAssignment } from "./parse-expressions.js";
import { parseInitialiser } from "./parse-initialisers.js";
import { afterAngles, endOfItem, parseOperatorName } from "./parse-names.js";
import {
  Attributes,
  isDeclaredName,
  parseAttributes,
  parseSpecifiers,
  skipUnknownAttribute,
} from "./parse-specifiers.js";
import type { Parser, Piece } from "./parser.js";
import type { Variable } from "./symbols.js";
import { decayed, type FunctionType, pointerTo, referenceTo, TYPES, type Type, UNKNOWN } from "./types.js";
import { looksLikeAttribute, ROLES } from "./words.js";

export class Declarator extends Attributes {
  name = "";
  qualifiers: readonly string[] = [];
  isOverride = false;

  constructor(
    public type: Type,
    public at: Piece,
  ) {
    super();
  }
}

/** The position after `A::B::*`, or -1. */
function afterMemberPointer(p: Parser, from: number): number {
  let at = from;
  while (p.isWord(at) && p.textAt(at + 1) === "::") at += 2;
  return at > from && p.textAt(at) === "*" ? at + 1 : -1;
}

export function parsePointers(p: Parser, base: Type, attributes: Attributes): Type {
  let type = base;
  for (;;) {
    const role = ROLES[p.unit.language].get(p.text);
    if (p.is("*") || p.is("^")) type = pointerTo(type);
    else if (p.isCpp && (p.is("&") || p.is("&&"))) type = referenceTo(type, p.is("&&"));
    else if (role === "const") type = { ...type, isConst: true };
    else if (role === "volatile") type = { ...type, isVolatile: true };
    else if (p.isCpp && afterMemberPointer(p, p.position) > 0) {
      p.moveTo(afterMemberPointer(p, p.position) - 1);
      type = UNKNOWN;
    } else if (role !== "ignored" && !p.is("...") && !p.is("_Atomic")) {
      if (parseAttributes(p, attributes)) continue;
      if (!p.isWord() || isDeclaredName(p)) return type;
      skipUnknownAttribute(p, attributes);
      continue;
    }
    p.descend(1);
    p.next();
  }
}

function parseDeclaredName(p: Parser, declarator: Declarator): void {
  const qualifiers: string[] = [];
  if (p.isCpp) p.accept("::");
  for (;;) {
    declarator.at = p.token;
    if (p.isCpp && p.accept("operator")) {
      const { name, converts } = parseOperatorName(p);
      declarator.name = name;
      declarator.type = converts ?? declarator.type;
    } else declarator.name = p.accept("~") ? `~${p.word()}` : p.word();
    if (!p.isCpp) return;
    if (p.is("<") && afterAngles(p, p.position) > 0) p.moveTo(afterAngles(p, p.position));
    if (!p.accept("::")) break;
    qualifiers.push(declarator.name);
  }
  declarator.qualifiers = qualifiers;
  if (qualifiers.length > 0) p.scope = p.scope.qualified(qualifiers);
}

function parseParameter(p: Parser): Variable {
  const start = p.position;
  const specifiers = parseSpecifiers(p);
  if (p.position === start) p.fail();
  const { name, at, type } = parseDeclarator(p, specifiers.type, true);
  const parameter = p.variable(name, at, type.kind === "auto" ? UNKNOWN : decayed(type), "automatic");
  if (p.accept("=")) parameter.initialiser = p.defer(endOfItem(p, p.position), parseInitialiser);
  if (!p.is(",") && !p.is(")")) p.fail();
  return parameter;
}

/** A definition's list of bare names, whose types follow it. */
function isOldStyle(p: Parser): boolean {
  if (p.isCpp || p.peek(-2) !== p.functionName) return false;
  let at = p.position;
  while (p.isWord(at) && p.textAt(at + 1) === ",") at += 2;
  if (!p.isWord(at) || p.textAt(at + 1) !== ")") return false;
  return p.textAt(at + 2) !== "{" || p.scope.find(p.text, true) === undefined;
}

export function parseParameters(p: Parser): Omit<FunctionType, "returns"> {
  p.expect("(");
  const outer = p.scope;
  p.scope = outer.inner();
  const hasNamesOnly = isOldStyle(p);
  const hasPrototype = p.isCpp || !(p.is(")") || hasNamesOnly);
  const parameters: Variable[] = [];
  let isVariadic = false;
  while (!p.is(")")) {
    if (p.accept("...")) isVariadic = true;
    else {
      let parameter = hasNamesOnly ? p.variable(p.text, p.next(), TYPES.int, "automatic") : p.attempt(parseParameter);
      if (!parameter) {
        parameter = p.variable("", p.token, UNKNOWN, "automatic");
        p.moveTo(endOfItem(p, p.position));
      }
      if (parameter.type.kind !== "void") parameters.push(parameter);
      p.scope.declare(parameter);
    }
    if (!p.accept(",")) break;
  }
  p.expect(")");
  p.scope = outer;
  return { kind: "function", parameters, isVariadic, hasPrototype };
}

/** What follows a function's parameters in C++. */
export function parseFunctionTail(p: Parser, type: FunctionType, declarator: Declarator): FunctionType {
  let result = type;
  for (;;) {
    if (p.accept("const")) result = { ...result, isConst: true };
    else if (p.accept("override") || p.accept("final")) declarator.isOverride = true;
    else if (p.accept("noexcept") || p.accept("throw")) {
      if (p.is("(")) p.skipBrackets();
    } else if (p.accept("->")) {
      const outer = p.scope;
      p.scope = outer.inner();
      for (const parameter of type.parameters) p.scope.declare(parameter);
      result = { ...result, returns: parseTypeName(p) };
      p.scope = outer;
    } else if (p.is("requires")) p.moveTo(p.find(p.position, "{", ";"));
    else if (/^(&&?|volatile|mutable|constexpr)$/.test(p.text)) p.next();
    else if (!parseAttributes(p, declarator)) return result;
  }
}

function parseSuffixes(p: Parser, base: Type, declarator: Declarator, mayBeInitialised: boolean): Type {
  if (p.is("[") && p.peek() !== "[") {
    p.descend(1);
    p.next();
    while (p.is("static") || ROLES.c.get(p.text) === "ignored" || p.is("const") || (p.is("*") && p.peek() === "]"))
      p.next();
    const count = p.is("]") ? undefined : parseAssignment(p);
    p.expect("]");
    const of = parseSuffixes(p, base, declarator, false);
    const length = count && constantOf(count, p.unit);
    return { kind: "array", of, length, count: length === undefined ? count : undefined, isConst: of.isConst };
  }
  if (!p.is("(") || (mayBeInitialised && !startsParameters(p))) return base;
  const type: FunctionType = { ...parseParameters(p), returns: base };
  return p.isCpp ? parseFunctionTail(p, type, declarator) : type;
}

function opensInnerDeclarator(p: Parser, isAbstract: boolean): boolean {
  const next = p.peek();
  if (next === "*" || next === "^" || next === "&" || next === "(") return true;
  const role = ROLES.c.get(next);
  if (role === "attribute" || (role === "ignored" && next.startsWith("__"))) return true;
  if (!p.isWord(p.position + 1)) return false;
  if (!isAbstract || afterMemberPointer(p, p.position + 1) > 0) return true;
  return looksLikeAttribute(next) && p.peek(2) === "*" && p.textAt(p.after(p.position)) === "(";
}

function parseInto(p: Parser, declarator: Declarator, isAbstract: boolean): void {
  const depth = p.descend();
  declarator.type = parsePointers(p, declarator.type, declarator);
  if (p.is("(") && opensInnerDeclarator(p, isAbstract)) {
    const inner = p.position + 1;
    p.skipBrackets();
    declarator.type = parseSuffixes(p, declarator.type, declarator, false);
    const end = p.position;
    p.moveTo(inner);
    parseInto(p, declarator, isAbstract);
    p.expect(")");
    p.moveTo(end);
  } else {
    if (p.isWord() || (p.isCpp && (p.is("~") || p.is("operator") || p.is("::")))) parseDeclaredName(p, declarator);
    declarator.type = parseSuffixes(p, declarator.type, declarator, p.isCpp && !isAbstract);
  }
  p.depth = depth;
}

/** An abstract one may lack a name. After a qualified name the parser is left in the scope of its owner. */
export function parseDeclarator(p: Parser, base: Type, isAbstract: boolean): Declarator {
  const declarator = new Declarator(base, p.token);
  parseInto(p, declarator, isAbstract);
  const isOldStyleDefinition =
    declarator.type.kind === "function" && !declarator.type.hasPrototype && p.functionName !== "";
  for (;;) {
    if (ASSEMBLY.has(p.text) && p.peek() === "(") p.moveTo(p.after(p.position + 1));
    else if (p.isWord() && declarator.name && looksLikeAttribute(p.text) && !isOldStyleDefinition) {
      skipUnknownAttribute(p, declarator);
    } else if (!parseAttributes(p, declarator)) return declarator;
  }
}

export function parseTypeName(p: Parser): Type {
  const specifiers = parseSpecifiers(p);
  if (!specifiers.hasType) p.fail();
  return parseDeclarator(p, specifiers.type, true).type;
}
