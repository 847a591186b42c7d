import type { Assignment, Expression, Span, Syntax, TypeName } from "../../source/syntax.js";
import type { Piece } from "../edits.js";
import { isBuiltIn, isPure, mayThrow } from "../effects.js";
import { type Rule, ruleFor } from "../rule.js";
import { descendants, type Subject } from "../subject.js";
import { isNumeric, plain, promoted, typeOf } from "../value-types.js";
import { isPrivate } from "../variables.js";

const MIRRORED: ReadonlyMap<string, string> = new Map([
  ["<", ">"],
  [">", "<"],
  ["<=", ">="],
  [">=", "<="],
  ["==", "!="],
  ["!=", "=="],
]);

/** The text on each side of an operator, with the brackets that the tree leaves out. */
function sidesOf(node: Span, left: Span): [Span, Span] {
  const last = left.last + (left.first - node.first);
  return [
    { first: node.first, last },
    { first: last + 2, last: node.last },
  ];
}

/** `a < b` becomes `b > a`, and `a == b` becomes `!(b != a)`. */
export const mirrorComparison: Rule = ruleFor("binary", (subject, node) => {
  const { operator, left, right } = node;
  const mirrored = MIRRORED.get(operator);
  if (!mirrored || ![left, right].every((side) => isPure(subject, side) && isBuiltIn(subject, side))) return;
  if (mayThrow(subject, left) && mayThrow(subject, right) && !areLocals(left, right)) return;
  // `(T) &a == b` may have been read as `(T) & (a == b)`.
  if (subject.text(node.first - 1) === "&" && subject.text(node.first - 2) === ")") return;
  const [before, after] = sidesOf(node, left);
  if (subject.text(before.last + 1) !== operator) return;
  const chained = left.kind === "binary" && left.first === before.first && left.last === before.last;
  const moved =
    chained && !/^[-+*/%]$/.test(left.operator) ? ["(", subject.range(before), ")"] : [subject.range(before)];
  const pieces = [subject.range(after), ` ${mirrored} `, ...moved];
  const space = subject.touchesPrevious(node.first) && /\w$/.test(subject.text(node.first - 1)) ? " " : "";
  const end = /^\w/.test(subject.text(node.last + 1)) ? " " : "";
  const negated = operator === "==" || operator === "!=";
  return () => [negated ? subject.replace(node, "!(", ...pieces, ")") : subject.replace(node, space, ...pieces, end)];
});

/** Reading two locals throws nothing, and unboxing either throws the same. */
function areLocals(...sides: Expression[]): boolean {
  return sides.every((side) => side.kind === "name" && side.variable !== undefined);
}

function isValueUnused(subject: Subject, node: Syntax): boolean {
  const parent = subject.parent(node);
  if (parent?.kind === "for") return parent.updates.includes(node as Expression);
  if (parent?.kind === "binary") return parent.operator === "," && isValueUnused(subject, parent);
  return (
    parent?.kind === "expression" &&
    !/^(?:assert|co_yield)$/.test(subject.text(parent.first)) &&
    !subject.givesValue(parent)
  );
}

/** Whether the target can be written twice, once to be read and once assigned. */
function isRepeatable(subject: Subject, target: Expression): boolean {
  if (!isPure(subject, target) || !isBuiltIn(subject, target) || target.kind === "cast") return false;
  if (target.kind === "name" && subject.file.macros.isMacro(target.text) && !target.variable) return false;
  const type = typeOf(target, subject.java);
  return !subject.java || (type?.base === "String" && type.dimensions === 0) || isNumeric(type, true);
}

/** `a = a op b`. Java's short forms narrow the result, so the long one may need a cast. */
function expanded(subject: Subject, target: Expression, span: Span, operation: Piece[], operand?: TypeName): Piece[] {
  const copy = subject.range(span);
  const type = typeOf(target, subject.java);
  const fits =
    !subject.java || !isNumeric(type, true) || (isNumeric(operand, true) && promoted(type, operand).base === type.base);
  return fits ? [copy, " = ", copy, ...operation] : [copy, ` = (${type?.base}) (`, copy, ...operation, ")"];
}

const INT: TypeName = plain("int");

/** `i++` becomes `i = i + 1`. */
export const expandUpdate: Rule = ruleFor("update", (subject, node) => {
  const { operator, prefix, operand, first, last } = node;
  if (!isValueUnused(subject, node) || !isRepeatable(subject, operand)) return;
  const span = prefix ? { first: first + 1, last } : { first, last: last - 1 };
  const space = prefix && subject.touchesPrevious(first) && /\w$/.test(subject.text(first - 1)) ? " " : "";
  return () => [subject.replace(node, space, ...expanded(subject, operand, span, [` ${operator[0]} 1`], INT))];
});

/** C and C++ leave open whether `a` is read before `b` runs, so `b` must not be able to change `a`. */
function isOrderFree(subject: Subject, { target, value }: Assignment): boolean {
  if (subject.java || isPure(subject, value)) return true;
  if (target.kind !== "name" || !target.variable || !isPrivate(subject, target.variable)) return false;
  return !descendants(value).some((node) => /^(?:update|assignment|embedded)$/.test(node.kind));
}

/** `a += b` becomes `a = a + (b)`. */
export const expandAssignment: Rule = ruleFor("assignment", (subject, node) => {
  const { operator, target, value } = node;
  if (operator === "=" || !isRepeatable(subject, target) || !isBuiltIn(subject, value) || !isOrderFree(subject, node))
    return;
  const [left, right] = sidesOf(node, target);
  if (subject.text(left.last + 1) !== operator || value.kind === "list") return;
  const operation = [` ${operator.slice(0, -1)} (`, subject.range(right), ")"];
  return () => [subject.replace(node, ...expanded(subject, target, left, operation, typeOf(value, subject.java)))];
});
