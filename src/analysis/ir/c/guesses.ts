/** Tells declarations from expressions, also where a missing header leaves a name unknown. */
import { parseName } from "./parse-names.js";
import type { Parser } from "./parser.js";
import { isAllCaps, isType } from "./symbols.js";
import type { Name } from "./syntax.js";
import { looksLikeAttribute, ROLES } from "./words.js";

const PREFIX_OPERATORS: ReadonlySet<string> = new Set(["~", "!", "{", "sizeof", "this", "new"]);
const AFTER_DECLARED_NAME: ReadonlySet<string> = new Set([";", "=", ",", "[", ":", "(", "{", ")", "__attribute__"]);
const SIZED_INTEGER = /^[gqsu]?u?int(8|16|32|64)[su]?$/i;
const DECLARATION_KEYWORDS: ReadonlySet<string> = new Set([
  "using",
  "namespace",
  "template",
  "static_assert",
  "_Static_assert",
]);

function hasRole(p: Parser, position: number): boolean {
  return ROLES[p.unit.language].has(p.textAt(position));
}

/** The name at the cursor, which does not move, and the position after it. */
function peekName(p: Parser): { name: Name; end: number } | undefined {
  if (!p.isWord() && !(p.isCpp && p.is("::") && p.isWord(p.position + 1))) return undefined;
  const start = p.position;
  const name = p.isCpp ? p.attempt((parser) => parseName(parser, false)) : parseName(p, false);
  const end = p.position;
  p.moveTo(start);
  return name && { name, end };
}

function afterStars(p: Parser, from: number): number {
  let at = from;
  for (let text = p.textAt(at); ; text = p.textAt(++at)) {
    const isReference = p.isCpp && (text === "&" || text === "&&");
    const isAnnotation = text.startsWith("__") && p.textAt(at + 1) === "*";
    if (text !== "*" && !isReference && !isAnnotation && !(at > from && hasRole(p, at))) return at;
  }
}

function isFunctionPointer(p: Parser, at: number): boolean {
  if (p.textAt(at) !== "(" || (p.textAt(at + 1) !== "*" && p.textAt(at + 1) !== "&")) return false;
  const end = p.after(at);
  return end - at <= 5 && (p.textAt(end) === "(" || p.textAt(end) === "[");
}

/** In C++ a type before brackets may make a value: `int(x)`, `Point{1, 2}`. */
function makesValue(p: Parser, end: number): boolean {
  return p.isCpp && (p.textAt(end) === "{" || (p.textAt(end) === "(" && !isFunctionPointer(p, end)));
}

function startsWithKeyword(p: Parser): boolean {
  const role = ROLES[p.unit.language].get(p.text);
  if (role === "base" || role === "modifier") return !makesValue(p, p.position + 1);
  if (p.is("__extension__")) return hasRole(p, p.position + 1);
  return role !== undefined;
}

function looksLikeType(p: Parser, name: string): boolean {
  return name.endsWith("_t") || SIZED_INTEGER.test(name) || p.guessedTypes.has(name);
}

/** Where a type or an expression may stand, as in `sizeof(…)` or a macro's argument. */
export function startsType(p: Parser): boolean {
  if (hasRole(p, p.position)) return startsWithKeyword(p);
  const found = peekName(p);
  if (!found) return false;
  const { name, end } = found;
  const next = p.textAt(end);
  if (isType(name.meaning)) return !makesValue(p, end) && next !== "." && next !== "->";
  if (name.meaning) return false;
  const last = afterStars(p, end);
  const closes = p.textAt(last) === ")" || p.textAt(last) === ",";
  if (last > end) return closes || isFunctionPointer(p, last);
  if (closes) return looksLikeType(p, name.name);
  if (next === "[")
    return (
      p.textAt(end + 1) === "]" ||
      (p.textAt(p.after(end) + 1) === "{" &&
        p.peek(-1) === "(" &&
        !p.isWord(p.position - 2) &&
        p.tokenAt(p.position - 2).kind !== "keyword")
    );
  if (next === "(") {
    const after = p.after(end);
    return (
      (p.peek(2) === "*" && p.peek(3) === ")") || (p.textAt(after) === "*" && p.textAt(afterStars(p, after)) === ")")
    );
  }
  return hasRole(p, end) || (p.isWord(end) && p.textAt(end + 1) === "*");
}

/** After an opening parenthesis in an expression. */
export function startsCast(p: Parser): boolean {
  if (startsType(p)) return true;
  const found = peekName(p);
  if (!found || found.name.meaning || p.textAt(found.end) !== ")") return false;
  const { kind, text } = p.tokenAt(found.end + 1);
  if (kind !== "punctuation" && kind !== "keyword") return true;
  if (text === "(") return p.textAt(found.end + 2) !== ")" && p.textAt(p.find(found.end + 2, ",")) !== ",";
  const operand = p.scope.findLocal(p.textAt(found.end + 2));
  // Nobody brackets a lone name at the start of an argument, unless it is a type.
  const isWhole = /^[,(=]$/.test(p.textAt(p.position - 2)) && /^[,);]$/.test(p.textAt(found.end + 3));
  if (text === "&" && isWhole && operand && !p.tokenAt(found.end).macro) return true;
  // No pointer is an operand of a bitwise `&`.
  if (
    text === "&" &&
    operand?.kind === "variable" &&
    operand.type.kind === "pointer" &&
    /^[,);]$/.test(p.textAt(found.end + 3))
  )
    return true;
  if (text === "&" || text === "*")
    return !isAllCaps(found.name.name) && !p.self && /[A-Z]|ptr|int/.test(found.name.name);
  return PREFIX_OPERATORS.has(text);
}

function isLocal(p: Parser, position: number): boolean {
  return p.scope.findLocal(p.textAt(position)) !== undefined;
}

export function startsDeclaration(p: Parser): boolean {
  if (hasRole(p, p.position)) return startsWithKeyword(p);
  if (DECLARATION_KEYWORDS.has(p.text)) return p.isCpp || p.peek() === "(";
  if (p.isWord() && (p.peek() === "=" || p.peek() === "->" || p.peek() === ".")) return false;
  const found = peekName(p);
  if (!found) return false;
  const { name, end } = found;
  if (isType(name.meaning)) return !makesValue(p, end);
  if (hasRole(p, end)) return true;
  if (p.isWord(end)) {
    // A macro without a semicolon may stand on the line before a statement.
    const isAlone = p.tokenAt(end).line > p.token.line && looksLikeAttribute(name.name);
    return !isAlone || p.isWord(end + 1);
  }
  if (name.meaning?.kind === "variable" && name.meaning.storage === "automatic") return false;
  if (!name.meaning && isFunctionPointer(p, end)) return p.isWord(end + 2) && !isLocal(p, end + 2);
  const isMacro = p.textAt(end) === "(" && !name.meaning;
  const first = isMacro ? p.after(end) : end;
  const last = afterStars(p, first);
  if (isMacro && hasRole(p, first)) return looksLikeAttribute(name.name) && p.tokenAt(first).line === p.token.line;
  if (!p.isWord(last)) return false;
  if (isMacro) {
    if (p.tokenAt(last).line > p.token.line || isLocal(p, last) || !looksLikeAttribute(name.name)) return false;
    return p.textAt(last + 1) !== "(";
  }
  return AFTER_DECLARED_NAME.has(p.textAt(last + 1)) || p.isWord(last + 1);
}

/** In a C++ condition, where `a * b` and `a & b` are expressions. */
export function startsConditionDeclaration(p: Parser): boolean {
  if (!p.isCpp || !startsDeclaration(p)) return false;
  if (hasRole(p, p.position)) return true;
  const end = peekName(p)?.end ?? p.position;
  return p.isWord(end) || hasRole(p, end) || /^[={]$/.test(p.textAt(afterStars(p, end) + 1));
}

/** At the `(` of `T name(…)` in C++, which may also hold a constructor's arguments. */
export function startsParameters(p: Parser): boolean {
  if (!p.isInFunction && (p.scope.record || p.functionName)) return true;
  const start = p.position;
  p.next();
  let isList = p.is(")") || p.is("...") || p.is("[") ? !(p.is("[") && p.isInFunction) : startsWithKeyword(p);
  const found = isList ? undefined : peekName(p);
  if (found && isType(found.name.meaning)) isList = !makesValue(p, found.end);
  else if (found && !found.name.meaning)
    isList = p.isWord(found.end) || (!p.isInFunction && p.textAt(found.end) !== "(");
  else if (found) isList = p.isWord(found.end);
  p.moveTo(start);
  return isList;
}
