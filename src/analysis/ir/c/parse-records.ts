/** Structs, unions, classes and enums. A record's members are parsed only when they are needed. */
import { evaluate } from "./evaluate.js";
import { tagNamed, typeOfRecord } from "./lookup.js";
import { arithmetic, numberIn, ONE, ZERO } from "./operands.js";
import { parseDeclaration, skipDeclaration } from "./parse-declarations.js";
import { parseConditional } from "./parse-expressions.js";
import { afterAngles, endOfItem, parseName } from "./parse-names.js";
import { Attributes, parseAttributes, parseSpecifiers, skipUnknownAttribute } from "./parse-specifiers.js";
import { Parser, type Piece } from "./parser.js";
import type { Scope } from "./scope.js";
import { type Enumerator, isType, type RecordBody, type RecordDefinition } from "./symbols.js";
import { type NumberType, TYPES, type Type, UNKNOWN } from "./types.js";
import { looksLikeAttribute } from "./words.js";

const ACCESS = /^(public|protected|private|virtual|signals|slots|Q_SIGNALS|Q_SLOTS)$/;

function parseEnumerators(
  p: Parser,
  name: string,
  underlying: NumberType | undefined,
  isScoped: boolean,
  attributes: Attributes,
): Type {
  const enumerators = new Map<string, Enumerator>();
  const end = p.after(p.position);
  const start = p.position + 1;
  p.moveTo(end);
  parseAttributes(p, attributes);
  const after = p.position;
  const outer = p.scope;
  if (isScoped) p.scope = outer.inner();
  const own: NumberType = {
    ...(underlying ?? TYPES.int),
    name: p.isCpp && name ? name : (underlying ?? TYPES.int).name,
    enumerators,
  };
  let value = ZERO;
  let least = 0;
  let most = 0;
  for (p.moveTo(start); p.position < end - 1; p.moveTo(p.find(p.position, ",") + 1)) {
    const word = p.next().text;
    if (p.is("(")) value = { op: "constant", name: word };
    p.moveTo(p.find(p.position, "=", ","));
    if (p.accept("=")) {
      const written = p.attempt(parseConditional);
      value = (written && evaluate(written, p.unit)) ?? { op: "constant", name: word };
    }
    if (value.op !== "number") value = { op: "constant", name: word };
    const known = numberIn(value) ?? 0;
    least = Math.min(least, known);
    most = Math.max(most, known);
    const type = underlying || (known | 0) === known ? own : known >>> 0 === known ? TYPES.unsigned : TYPES.long;
    const enumerator: Enumerator = { kind: "enumerator", name: word, owners: outer.owners, value, type };
    enumerators.set(word, enumerator);
    p.scope.declare(enumerator);
    value = arithmetic("+", value, ONE, TYPES.long.scalar);
  }
  p.scope = outer;
  p.moveTo(after);
  if (underlying) return own;
  const narrow = attributes.isPacked ? [TYPES.unsignedChar, TYPES.signedChar, TYPES.unsignedShort, TYPES.short] : [];
  const fitting = [...narrow, TYPES.int, TYPES.unsigned].find(({ scalar: { bits, isSigned } }) =>
    isSigned ? least >= -(2 ** (bits - 1)) && most < 2 ** (bits - 1) : least >= 0 && most < 2 ** bits,
  );
  const { size, scalar } = fitting ?? TYPES.long;
  return { ...own, size, scalar };
}

function parseEnum(p: Parser, name: string, isScoped: boolean, attributes: Attributes): Type {
  let underlying: Type | undefined;
  if (p.is(":") && p.tokenAt(p.position + 1).kind !== "number") {
    p.next();
    underlying = parseSpecifiers(p).type;
  }
  const fixed = underlying?.kind === "number" ? underlying : undefined;
  if (!p.is("{")) {
    return (
      fixed ??
      p.scope.findTag(name) ??
      tagNamed(p.unit, name, p.scope.owners)?.type ?? { ...TYPES.int, enumerators: new Map() }
    );
  }
  const type = parseEnumerators(p, name, fixed, isScoped, attributes);
  p.scope.declare({ kind: "tag", name, owners: p.scope.owners, type });
  return type;
}

function parseBases(p: Parser, body: RecordBody): void {
  while (p.accept(":") || p.accept(",")) {
    while (ACCESS.test(p.text)) p.next();
    const end = Math.min(endOfItem(p, p.position), p.find(p.position, "{"));
    const name = p.attempt((parser) => parseName(parser, true));
    body.bases.push(isType(name?.meaning) ? name.meaning.type : { kind: "unknown", name: name?.name ?? "" });
    p.moveTo(end);
  }
}

function parseMembers(tokens: readonly Piece[], around: Scope, record: RecordDefinition, body: RecordBody): void {
  const scope = record.unit.language === "cpp" ? around.within(record) : around.inner();
  scope.names = body.names;
  scope.declared = body.declared;
  for (const parameter of around.templateParameters) body.names.set(parameter.name, parameter);
  const p = new Parser(tokens, scope);
  parseBases(p, body);
  p.next();
  let understood = Number.POSITIVE_INFINITY;
  while (p.position < tokens.length - 1) {
    if (p.isCpp && ACCESS.test(p.text) && (p.peek() === ":" || (ACCESS.test(p.peek()) && p.peek(2) === ":"))) {
      p.moveTo(p.find(p.position, ":") + 1);
    } else if (!p.accept(";") && !p.attempt((parser) => parseDeclaration(parser, { record, body }))) {
      understood = Math.min(understood, body.members.length);
      skipDeclaration(p);
    }
  }
  body.understood = understood;
}

function defineRecord(tokens: readonly Piece[], scope: Scope, head: Omit<RecordDefinition, "body">): RecordDefinition {
  let body: RecordBody | undefined;
  const record: RecordDefinition = {
    ...head,
    body() {
      if (body) return body;
      const started: RecordBody = {
        bases: [],
        members: [],
        names: new Map(),
        declared: [],
        friends: [],
        hasVirtuals: false,
        understood: -1,
      };
      body = started;
      try {
        parseMembers(tokens, scope, record, started);
      } finally {
        if (started.understood < 0) body = undefined;
      }
      return started;
    },
  };
  return record;
}

/** Skips `API` in `class API Name {`, but not `NAME` in `struct NAME variable;`. */
function skipExportMacros(p: Parser, attributes: Attributes): void {
  while (p.isWord() && looksLikeAttribute(p.text)) {
    const next = p.peek() === "(" ? p.after(p.position + 1) : p.position + 1;
    const isBeforeName = p.isWord(next) && p.textAt(next) !== "final" && /^(\{|final|:)$/.test(p.textAt(next + 1));
    if (!isBeforeName && !(next > p.position + 1 && p.textAt(next) === "{")) return;
    skipUnknownAttribute(p, attributes);
  }
}

/** At `struct`, `union`, `class` or `enum`. */
export function parseTagged(p: Parser, specifiers: { readonly words: readonly string[] }): Type {
  const keyword = p.next().text;
  const isScoped = keyword === "enum" && p.isCpp && (p.accept("class") || p.accept("struct"));
  const attributes = new Attributes();
  parseAttributes(p, attributes);
  skipExportMacros(p, attributes);
  const start = p.position;
  const path: string[] = [];
  while (p.isWord() || (p.isCpp && p.is("::"))) {
    if (p.isWord()) path.push(p.next().text);
    if (p.isCpp && p.is("<")) p.moveTo(Math.max(p.position, afterAngles(p, p.position)));
    if (!p.isCpp || !p.accept("::")) break;
  }
  const name = path.pop() ?? "";
  if (keyword === "enum") return parseEnum(p, name, isScoped, attributes);
  if (p.is("final") && (p.peek() === "{" || p.peek() === ":")) p.next();
  const { unit, scope } = p;
  const owners = path.length > 0 ? [...scope.owners, ...path] : scope.owners;
  if (!p.is("{") && !(p.isCpp && p.is(":"))) {
    if (!name) p.fail();
    const type: Type = scope.findTag(name) ?? { kind: "record", name, owners, unit };
    if (!p.isCpp) return type;
    if (specifiers.words.includes("friend")) return UNKNOWN;
    if (p.is(";") && !scope.findTag(name)) scope.declare({ kind: "tag", name, owners, type });
    else if (scope.record || path.length > 0) {
      p.moveTo(start);
      const { meaning } = parseName(p, true);
      if (meaning?.kind === "tag") return meaning.type;
    }
    return type;
  }
  const first = p.position;
  p.moveTo(p.after(p.find(first, "{")));
  const tokens = p.tokens.slice(first, p.position);
  while (parseAttributes(p, attributes) || /^_*packed_*$/i.test(p.text)) {
    if (/^_*packed_*$/i.test(p.text)) skipUnknownAttribute(p, attributes);
  }
  // The methods of a function's own class are not lowered.
  if (p.isInFunction && p.isCpp)
    p.isPartial ||= tokens.some(
      ({ text }, at) => text === "{" && /^(\)|const|override|noexcept)$/.test(tokens[at - 1]?.text),
    );
  const { isPacked, alignment } = attributes;
  const around = path.length > 0 ? scope.qualified(path) : scope;
  const head = {
    name,
    owners,
    unit,
    outer: around.enclosingRecord(),
    isUnion: keyword === "union",
    isPacked,
    alignment,
  };
  const definition = defineRecord(tokens, around, head);
  const type = typeOfRecord(definition);
  scope.declare({ kind: "tag", name, owners, type });
  if (p.isInFunction && !p.isCpp) {
    for (const symbol of definition.body().declared) if (symbol.kind !== "variable") scope.declare(symbol);
  }
  return type;
}
