/** Literals, names, arguments, and the operators that take a type. */
import { constantOf, typeOf } from "./evaluate.js";
import { startsType } from "./guesses.js";
import { alignmentOf, sizeOf } from "./layout.js";
import { characterLiteral, type Literal, numberLiteral, stringLiteral } from "./literals.js";
import { number, ONE, ZERO } from "./operands.js";
import { parseConstruction, parseCppPrimary } from "./parse-cpp.js";
import { parseTypeName } from "./parse-declarators.js";
import { parseAssignment, parseExpression, parsePostfix, parseUnary } from "./parse-expressions.js";
import { parseList } from "./parse-initialisers.js";
import { parseName } from "./parse-names.js";
import { parseBlock, variablesBetween } from "./parse-statements.js";
import type { Parser, Piece } from "./parser.js";
import { isAllCaps, isType } from "./symbols.js";
import type { Expression } from "./syntax.js";
import { ADDRESS, constOf, decayed, pointerTo, spell, TYPES, type Type, UNKNOWN } from "./types.js";

const TEXT: Type = pointerTo(constOf(TYPES.char));

function literal(at: Piece, { operand, type }: Literal): Expression {
  return { kind: "literal", at, operand, type };
}

/** An unknown macro among the parts, such as `PRIu64`, leaves the text unknown but fixed. */
function parseStrings(p: Parser): Expression {
  const at = p.token;
  const parts: string[] = [];
  let isKnown = true;
  while (p.token.kind === "string" || p.isWord()) {
    const isSuffix = p.isCpp && /^(sv?|_\w+)$/.test(p.text) && p.tokenAt(p.position + 1).kind !== "string";
    if (isSuffix) {
      // The project's own suffix calls a function, which may give anything.
      if (p.next().text.startsWith("_")) return { kind: "opaque", at, type: UNKNOWN };
      break;
    }
    isKnown &&= !p.isWord();
    parts.push(p.next().text);
    if (p.is("(") && p.isWord(p.position - 1)) p.skipBrackets();
  }
  return literal(
    at,
    isKnown ? stringLiteral(parts) : { operand: { op: "constant", name: parts.join(" ") }, type: TEXT },
  );
}

function parseGeneric(p: Parser): Expression {
  const type = decayed(typeOf(parseAssignment(p), p.unit, p.self));
  let chosen: Expression | undefined;
  let fallback: Expression | undefined;
  let first: Expression | undefined;
  while (p.accept(",")) {
    const association = p.accept("default") ? undefined : parseTypeName(p);
    p.expect(":");
    const value = parseAssignment(p);
    first ??= value;
    if (!association) fallback = value;
    else if (spell(association) === spell(type)) chosen ??= value;
  }
  return chosen ?? fallback ?? first ?? p.fail();
}

function parseChoice(p: Parser): Expression {
  const condition = parseAssignment(p);
  const at = p.expect(",");
  const ifTrue = parseAssignment(p);
  p.expect(",");
  const ifFalse = parseAssignment(p);
  const value = constantOf(condition, p.unit);
  return value === undefined ? { kind: "conditional", at, condition, ifTrue, ifFalse } : value ? ifTrue : ifFalse;
}

function parseCompatibility(p: Parser): Expression {
  const first = parseTypeName(p);
  const at = p.expect(",");
  return literal(at, { operand: spell(first) === spell(parseTypeName(p)) ? ONE : ZERO, type: TYPES.int });
}

function parseOffset(p: Parser): Expression {
  const start = p.position;
  const type = pointerTo(parseTypeName(p));
  const at = p.expect(",");
  const object = literal(at, { operand: ZERO, type });
  const operand = parsePostfix(p, { kind: "member", at, object, name: p.word(), isArrow: true });
  const written = p.tokens.slice(start, p.position).map(({ text }) => text);
  // An array that is not in sight would be read as a pointer.
  if (written.includes("[") && typeOf(operand, p.unit, p.self).kind === "unknown") {
    return literal(at, { operand: { op: "constant", name: `offsetof(${written.join("")})` }, type: TYPES.size });
  }
  return { kind: "cast", at, type: TYPES.size, operand: { kind: "unary", at, operator: "&", operand } };
}

function parseVariadicArgument(p: Parser): Expression {
  parseAssignment(p);
  return { kind: "opaque", at: p.expect(","), type: parseTypeName(p) };
}

/** Its operand is not evaluated. */
function parseInterfaceId(p: Parser): Expression {
  const at = p.token;
  p.moveTo(p.after(p.position - 1) - 1);
  return { kind: "opaque", at, type: UNKNOWN };
}

function specialForm(word: string): ((p: Parser) => Expression) | undefined {
  switch (word) {
    case "_Generic":
      return parseGeneric;
    case "__builtin_choose_expr":
      return parseChoice;
    case "__builtin_types_compatible_p":
      return parseCompatibility;
    case "offsetof":
    case "__builtin_offsetof":
      return parseOffset;
    case "__uuidof":
      return parseInterfaceId;
    case "va_arg":
    case "__builtin_va_arg":
      return parseVariadicArgument;
    default:
      return undefined;
  }
}

function predefined(p: Parser, name: string): Literal | undefined {
  switch (name) {
    case "true":
    case "false":
      return { operand: name === "true" ? ONE : ZERO, type: TYPES.bool };
    case "NULL":
    case "nullptr":
    case "__null":
      return { operand: ZERO, type: ADDRESS };
    // X11's word for no resource.
    case "None":
      return { operand: ZERO, type: TYPES.long };
    case "__func__":
    case "__FUNCTION__":
    case "__PRETTY_FUNCTION__":
      return stringLiteral([`"${p.functionName}"`]);
    default:
      return undefined;
  }
}

function parseNamed(p: Parser): Expression {
  const at = p.token;
  const name = parseName(p, false);
  const { meaning } = name;
  if (meaning?.kind === "variable") {
    if (meaning.storage === "automatic") for (const uses of p.captures.slice(meaning.depth)) uses.add(meaning);
    return name;
  }
  if (isType(meaning))
    return p.isCpp && (p.is("(") || p.is("{")) ? parseConstruction(p, meaning.type) : { ...name, meaning: undefined };
  if (meaning) return name;
  const isBraced =
    p.isCpp &&
    p.is("{") &&
    p.textAt(p.find(p.position + 1, ";")) === "}" &&
    /^[;,().}:]$/.test(p.textAt(p.after(p.position)));
  if (isBraced) return parseConstruction(p, { kind: "unknown", name: name.name });
  const value = predefined(p, name.name);
  return value ? literal(at, value) : name;
}

export function parsePrimary(p: Parser): Expression {
  const at = p.token;
  if (at.kind === "number") return literal(p.next(), numberLiteral(at.text));
  if (at.kind === "character") return literal(p.next(), characterLiteral(at.text, p.isCpp));
  if (
    at.kind === "string" ||
    (p.isWord() &&
      p.tokenAt(isAllCaps(at.text) && p.peek() === "(" ? p.after(p.position + 1) : p.position + 1).kind === "string")
  )
    return parseStrings(p);
  const special = p.peek() === "(" ? specialForm(at.text) : undefined;
  if (special || p.is("(")) {
    p.moveTo(p.position + (special ? 2 : 1));
    const inner: Expression = special
      ? special(p)
      : p.is("{")
        ? { kind: "statements", at, body: parseBlock(p) }
        : parseExpression(p);
    p.expect(")");
    return inner;
  }
  return (p.isCpp ? parseCppPrimary(p) : undefined) ?? parseNamed(p);
}

function parseMacroArgument(p: Parser): Expression {
  const at = p.token;
  const argument: Expression = startsType(p) ? { kind: "opaque", at, type: UNKNOWN } : parseAssignment(p);
  if (argument.kind === "opaque" && p.token === at) parseTypeName(p);
  return p.is(",") || p.is(")") ? argument : p.fail();
}

/** What is called may be an unknown macro, whose arguments may be types, statements or nothing. */
export function parseArguments(p: Parser, callee: Expression): Expression[] {
  const mayBeMacro = callee.kind === "name" && !callee.meaning;
  const list: Expression[] = [];
  p.expect("(");
  while (!p.is(")")) {
    const at = p.token;
    const start = p.position;
    const argument =
      p.isCpp && p.is("{") ? p.attempt(parseList) : mayBeMacro ? p.attempt(parseMacroArgument) : parseAssignment(p);
    if (argument) list.push(argument);
    else {
      p.moveTo(p.find(start, ","));
      const body = { kind: "unknown", at, variables: variablesBetween(p, start, p.position) } as const;
      list.push({ kind: "statements", at, body: { kind: "block", at, statements: [body], end: at } });
    }
    p.accept("...");
    if (!p.accept(",")) break;
  }
  p.expect(")");
  return list;
}

/** `sizeof` and `alignof`. */
export function parseMeasure(p: Parser): Expression {
  const at = p.next();
  if (p.accept("...")) {
    p.skipBrackets();
    return { kind: "opaque", at, type: TYPES.size };
  }
  const start = p.position;
  let type: Type;
  if (p.accept("(") && startsType(p) && p.textAt(p.after(start)) !== "{") {
    type = parseTypeName(p);
    p.expect(")");
  } else {
    p.moveTo(start);
    type = typeOf(p.is("(") && !startsLiteral(p) ? parsePostfix(p, parsePrimary(p)) : parseUnary(p), p.unit, p.self);
  }
  if (type.kind === "reference") type = type.to;
  const isKnown = sizeOf(type, p.unit) !== undefined;
  if (at.text !== "sizeof" && isKnown)
    return literal(at, { operand: number(alignmentOf(type, p.unit)), type: TYPES.size });
  const isPointer = type.kind === "pointer";
  const written =
    isKnown && !isPointer
      ? ""
      : p.tokens
          .slice(start, p.position)
          .map(({ text }) => text)
          .join("")
          .replace(/^\((.*)\)$/, "$1");
  const text = `${at.text}(${(type.kind !== "array" && spell(type)) || written})`;
  return at.text === "sizeof"
    ? { kind: "sizeof", at, type, text, pointer: isPointer ? written : undefined }
    : literal(at, { operand: { op: "constant", name: text }, type: TYPES.size });
}

function startsLiteral(p: Parser): boolean {
  return p.textAt(p.after(p.position)) === "{";
}
