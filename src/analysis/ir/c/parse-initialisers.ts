/** Initialiser lists, and the lengths that they give to arrays. */
import { constantOf } from "./evaluate.js";
import { layoutOfType } from "./layout.js";
import { stringLiteral } from "./literals.js";
import { parseAssignment, parseConditional } from "./parse-expressions.js";
import { endOfItem } from "./parse-names.js";
import type { Parser } from "./parser.js";
import type { Designator, Expression, List } from "./syntax.js";
import type { Type } from "./types.js";
import type { Unit } from "./unit.js";

/** A longer list that names no local is skipped. */
const MAX_LIST_TOKENS = 400;

/** An index that is not in sight is NaN. */
function parseDesignators(p: Parser): Designator[] | undefined {
  if (p.isWord() && p.peek() === ":") {
    const name = p.word();
    p.next();
    return [name];
  }
  if (!p.is(".") && !(p.is("[") && (!p.isCpp || p.textAt(p.after(p.position)) === "="))) return undefined;
  const designators: Designator[] = [];
  for (;;) {
    if (p.accept(".")) designators.push(p.word());
    else if (p.accept("[")) {
      const first = constantOf(parseConditional(p), p.unit) ?? Number.NaN;
      const last = p.accept("...") ? (constantOf(parseConditional(p), p.unit) ?? Number.NaN) : first;
      p.expect("]");
      designators.push({ first, last });
    } else break;
  }
  p.accept("=");
  return designators;
}

export function parseList(p: Parser): List {
  const depth = p.descend();
  const at = p.next();
  const isBraced = at.text === "{";
  const closing = isBraced ? "}" : ")";
  const items: Expression[] = [];
  let designators: Map<number, Designator[]> | undefined;
  while (!p.is(closing)) {
    const designated = isBraced ? parseDesignators(p) : undefined;
    if (designated) {
      designators ??= new Map();
      designators.set(items.length, designated);
    }
    items.push(p.is("{") ? parseList(p) : parseAssignment(p));
    p.accept("...");
    if (!p.accept(",")) break;
  }
  p.expect(closing);
  p.depth = depth;
  return { kind: "list", at, items, designators, isBraced };
}

export function parseInitialiser(p: Parser): Expression {
  if (!p.is("{")) return parseAssignment(p);
  const at = p.token;
  const end = p.after(p.position);
  if (end - p.position <= MAX_LIST_TOKENS) return parseList(p);
  for (let position = p.position; position < end; position++) {
    const meaning = p.isWord(position) ? p.scope.findLocal(p.textAt(position)) : undefined;
    if (meaning?.kind === "variable" && meaning.storage === "automatic") return parseList(p);
  }
  p.moveTo(end);
  return { kind: "table", at };
}

/** How many items one element takes when its braces are left out. */
function scalarsIn(type: Type, unit: Unit): number {
  if (type.kind === "array") return (type.length ?? Number.NaN) * scalarsIn(type.of, unit);
  if (type.kind !== "record") return 1;
  const { slots, size } = layoutOfType(type, unit);
  if (size === undefined) return Number.NaN;
  return slots
    .slice(0, slots[0]?.field.isInUnion ? 1 : undefined)
    .reduce((sum, slot) => sum + scalarsIn(slot.type, unit), 0);
}

function stringLength(p: Parser): number {
  const parts: string[] = [];
  while (p.is("(")) p.next();
  while (p.token.kind === "string") parts.push(p.next().text);
  const { operand } = stringLiteral(parts);
  return parts.length > 0 && !p.isWord() && operand.op === "string" ? operand.length + 1 : Number.NaN;
}

function countElements(p: Parser, element: Type): number {
  const isBraced = p.accept("{");
  if (!isBraced || (element.kind === "number" && p.token.kind === "string")) return stringLength(p);
  let index = 0;
  let length = 0;
  while (!p.is("}")) {
    const designator = parseDesignators(p)?.[0];
    if (typeof designator === "object") index = designator.last;
    // An unknown macro may stand for any number of items.
    const isMacro = p.isWord() && p.peek() === "(" && !p.isCpp && !p.scope.find(p.text, false);
    if (isMacro) return Number.NaN;
    const isLiteral = p.token.kind === "number" || p.token.kind === "character" || p.is("-");
    const isElided =
      element.kind === "array"
        ? !p.is("{") && p.token.kind !== "string"
        : !p.isCpp && (isLiteral || p.token.kind === "string");
    index += isElided && !designator ? 1 / scalarsIn(element, p.unit) : 1;
    length = Math.max(length, index);
    p.moveTo(endOfItem(p, p.position));
    if (!p.accept(",")) break;
  }
  return Math.ceil(length - 1e-9) + 0;
}

/** Gives an array of unstated length that of the initialiser at the cursor, which it does not move. */
export function completed(p: Parser, type: Type): Type {
  if (type.kind !== "array" || type.length !== undefined || type.count) return type;
  const start = p.position;
  const length = p.attempt((parser) => countElements(parser, type.of));
  p.moveTo(start);
  return length !== undefined && Number.isFinite(length) ? { ...type, length } : type;
}
