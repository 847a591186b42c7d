/** The part of a declaration before its declarators: the base type, qualifiers, storage class and attributes. */
import { constantOf, typeOf } from "./evaluate.js";
import { startsType } from "./guesses.js";
import { alignmentOf } from "./layout.js";
import { parseTypeName } from "./parse-declarators.js";
import { parseAssignment, parseExpression } from "./parse-expressions.js";
import { afterAngles, parseName } from "./parse-names.js";
import { parseTagged } from "./parse-records.js";
import type { Parser } from "./parser.js";
import { isType } from "./symbols.js";
import type { Expression } from "./syntax.js";
import { AUTO, constOf, pointerTo, TYPES, type Type, UNKNOWN, unqualified } from "./types.js";
import { BASE_TYPES, looksLikeAttribute, looksLikeCleanup, ROLES } from "./words.js";

export class Attributes {
  neverReturns = false;
  isPacked = false;
  /** A `mode` or `vector_size` gives it another width than its type's. */
  isResized = false;
  alignment: number | undefined;
  cleanup: Expression | undefined;

  noteUnknown(p: Parser, word: string): void {
    if (/no_?return|^__dead/i.test(word)) this.neverReturns = true;
    else if (/packed/i.test(word)) this.isPacked = true;
    else if (looksLikeCleanup(word)) this.cleanup ??= { kind: "opaque", at: p.token, type: UNKNOWN };
  }
}

export class Specifiers extends Attributes {
  type: Type = TYPES.int;
  /** `typedef`, `static`, `extern`, `virtual` and the like. */
  readonly words: string[] = [];
  hasType = false;
  /** The type is a lone unknown word, which in a K&R list is a parameter's name. */
  isGuessed = false;
}

const LARGEST_ALIGNMENT = 16;
const UNSIGNED_TYPES = [
  TYPES.unsignedChar,
  TYPES.unsignedShort,
  TYPES.unsigned,
  TYPES.unsignedLongLong,
  TYPES.unsignedInt128,
];

function parseAlignment(p: Parser): number | undefined {
  if (!p.accept("(")) return LARGEST_ALIGNMENT;
  return startsType(p) ? alignmentOf(parseTypeName(p), p.unit) : constantOf(parseAssignment(p), p.unit);
}

/** Reads the attributes at the cursor, and tells whether there were any. */
export function parseAttributes(p: Parser, attributes: Attributes): boolean {
  const start = p.position;
  for (;;) {
    const isBracketed = p.is("[") && p.peek() === "[";
    if (!isBracketed && (ROLES.c.get(p.text) !== "attribute" || p.peek() !== "(")) return p.position > start;
    const end = p.after(isBracketed ? p.position : p.position + 1);
    while (p.position < end) {
      const word = p
        .next()
        .text.replace(/^_+|_+$/g, "")
        .toLowerCase();
      if (word === "noreturn" || word === "analyzer_noreturn") attributes.neverReturns = true;
      else if ((word === "mode" || word === "vector_size") && p.is("(")) attributes.isResized = true;
      else if (word === "packed") attributes.isPacked = true;
      else if (/^align(ed|as)?$/.test(word)) attributes.alignment = p.attempt(parseAlignment);
      else if (word === "cleanup" && p.accept("(")) attributes.cleanup = p.attempt(parseAssignment);
    }
    p.moveTo(end);
  }
}

function parseTypeOperator(p: Parser): Type | undefined {
  const word = p.next().text;
  if (!p.accept("(")) return undefined;
  const type = startsType(p) ? parseTypeName(p) : typeOf(parseExpression(p), p.unit, p.self);
  p.expect(")");
  // `decltype(items)::iterator` is a type of its own, and declares nothing.
  if (p.is("::") && p.isWord(p.position + 1)) {
    while (p.accept("::")) p.next();
    return UNKNOWN;
  }
  return word.includes("unqual") ? unqualified(type) : type;
}

function modified(base: Type, modifiers: readonly string[]): Type {
  if (base.kind !== "number") return base;
  const longs = modifiers.filter((word) => word === "long").length;
  if (modifiers.some((word) => /complex/i.test(word))) return { kind: "unknown", name: "complex" };
  if (base.scalar.kind === "float") return longs > 0 ? TYPES.longDouble : base;
  const isUnsigned = modifiers.includes("unsigned");
  if (longs === 1) return isUnsigned ? TYPES.size : TYPES.long;
  const sized = longs > 1 ? TYPES.longLong : modifiers.includes("short") ? TYPES.short : base;
  if (isUnsigned) return UNSIGNED_TYPES[Math.log2(sized.size)];
  return sized === TYPES.char ? TYPES.signedChar : sized;
}

/** Whether a constructor, destructor or conversion is named here, which has no type before it. */
function startsSpecialMember(p: Parser): boolean {
  let owner = p.isInFunction ? "" : (p.scope.owners.at(-1) ?? "");
  for (let at = p.position; ; at++) {
    const name = p.textAt(at++);
    if (name === "~" || name === "operator") return true;
    if (p.textAt(at) === "<") at = Math.max(at, afterAngles(p, at));
    if (p.textAt(at) !== "::") return name === owner && p.textAt(at) === "(" && p.textAt(at + 1) !== "*";
    owner = name;
  }
}

/** After a type: whether the word at the cursor is the declared name, and not an unknown attribute before it. */
export function isDeclaredName(p: Parser): boolean {
  const next = p.peek();
  if (p.text === p.functionName && next === "(") return true;
  if (next === "(") {
    if (p.peek(2) === "*" && p.textAt(p.after(p.position + 1)) === "(") return false;
    if (!looksLikeAttribute(p.text)) return true;
    const after = p.after(p.position + 1);
    return !p.isWord(after) || looksLikeAttribute(p.textAt(after)) || /^(override|final)$/.test(p.textAt(after));
  }
  if (next === "*" || next === "&" || next === "operator") return false;
  const role = ROLES[p.unit.language].get(next);
  if (role) return role === "attribute" && !(looksLikeAttribute(p.text) && p.isWord(p.after(p.position + 2)));
  if (!p.isWord(p.position + 1)) return true;
  return (
    looksLikeAttribute(next) && !looksLikeAttribute(p.text) && next !== p.functionName && !p.isWord(p.position + 2)
  );
}

export function skipUnknownAttribute(p: Parser, attributes: Attributes): void {
  attributes.noteUnknown(p, p.next().text);
  if (p.is("(") && p.peek() !== "*") p.skipBrackets();
}

/** A macro that stands for a type or an attribute, as in `STACK_OF(X509) *chain`. */
function skipMacroArguments(p: Parser): void {
  if (!p.is("(") || p.peek() === "*" || p.peek() === "&") return;
  const after = p.after(p.position);
  const text = p.textAt(after);
  if (p.isWord(after) || text === "*" || ROLES[p.unit.language].has(text)) p.moveTo(after);
}

export function parseSpecifiers(p: Parser): Specifiers {
  const depth = p.descend();
  const specifiers = new Specifiers();
  const roles = ROLES[p.unit.language];
  const modifiers: string[] = [];
  let base: Type | undefined;
  let guess: string | undefined;
  let isConst = false;
  let isVolatile = false;
  for (;;) {
    const role = roles.get(p.text);
    if (role === "base") {
      base = BASE_TYPES.get(p.next().text);
      if (base === UNKNOWN) p.skipBrackets();
    } else if (role === "modifier") modifiers.push(p.next().text);
    else if (role === "tag") base = parseTagged(p, specifiers);
    else if (role === "typeof") base = parseTypeOperator(p) ?? base;
    else if (role === "attribute" || p.is("[")) {
      if (!parseAttributes(p, specifiers)) break;
    } else if (role) {
      const word = p.next().text;
      if (role === "const") isConst = true;
      else if (role === "volatile") isVolatile = true;
      else if (role === "auto") base = AUTO;
      if (role === "storage" || word === "constexpr") specifiers.words.push(word);
      if (word === "extern" && p.token.kind === "string") p.next();
      if (word === "explicit" && p.is("(")) p.skipBrackets();
    } else if (!p.isWord() && !(p.is("::") && !base)) break;
    else if ((base && (base !== AUTO || p.isCpp)) || modifiers.length > 0) {
      if (isDeclaredName(p)) break;
      skipUnknownAttribute(p, specifiers);
    } else {
      if (p.isCpp ? startsSpecialMember(p) : p.text === p.functionName && p.peek() === "(") break;
      const isQualified = p.peek() === "::" || p.peek() === "<";
      if ((guess !== undefined || base) && !isQualified && isDeclaredName(p)) break;
      const start = p.position;
      const { meaning, name } = parseName(p, true);
      if (guess !== undefined && isQualified && !p.isWord() && !p.is("*") && !p.is("&") && !roles.has(p.text)) {
        p.moveTo(start);
        break;
      }
      if (isType(meaning)) base = meaning.type;
      else {
        if (looksLikeAttribute(name) || !p.isCpp) skipMacroArguments(p);
        const isAttribute = guess !== undefined && (name.startsWith("_") || !looksLikeAttribute(guess));
        if (guess !== undefined) specifiers.noteUnknown(p, isAttribute ? name : guess);
        if (!isAttribute) guess = name;
      }
    }
  }
  if (modifiers.length > 0) base = modified(base && base !== AUTO ? base : TYPES.int, modifiers);
  if (guess !== undefined && (base || guess.startsWith("g_auto"))) specifiers.noteUnknown(p, guess);
  specifiers.hasType = base !== undefined || guess !== undefined;
  if (!base && guess !== undefined) {
    specifiers.isGuessed = true;
    p.guessedTypes.add(guess);
    base = guess === "g_autoptr" ? pointerTo(UNKNOWN) : { kind: "unknown", name: guess };
  }
  let type = base ?? TYPES.int;
  if (isConst) type = constOf(type);
  specifiers.type = isVolatile ? { ...type, isVolatile } : type;
  specifiers.neverReturns ||= specifiers.words.includes("_Noreturn");
  p.depth = depth;
  return specifiers;
}
