import { childrenOf } from "../source/children.js";
import type { Expression, Syntax } from "../source/syntax.js";
import type { Subject } from "./subject.js";
import { isScalar, typeOf } from "./value-types.js";

/** Evaluating it changes nothing, and a second time gives the same value. In Java it may still throw. */
export function isPure(subject: Subject, node: Expression): boolean {
  const operandsArePure = (): boolean => childrenOf(node).every((child) => isPure(subject, child as Expression));
  switch (node.kind) {
    case "literal":
    case "type":
      return true;
    case "name":
      return !subject.file.volatiles.has(node.text);
    case "member":
      if (subject.file.volatiles.has(node.field)) return false;
      return (!node.arrow || isThis(node.object) || isBuiltIn(subject, node.object)) && operandsArePure();
    case "index":
      return isBuiltIn(subject, node.object) && operandsArePure();
    case "unary":
      if (node.operator === "sizeof") return true;
      return /^[-+*&!~]$/.test(node.operator) && isBuiltIn(subject, node.operand) && operandsArePure();
    case "cast":
      // `(name)(x)` may be a call.
      if (!subject.java && subject.text(node.operand.first - 1) === "(" && !isScalar(node.type, false)) return false;
      return isBuiltIn(subject, node) && isBuiltIn(subject, node.operand) && operandsArePure();
    case "binary":
      // Joining strings calls `toString`.
      if (subject.java && node.operator === "+" && !typeOf(node, true)) return false;
      return isBuiltIn(subject, node.left) && isBuiltIn(subject, node.right) && operandsArePure();
    case "conditional":
    case "list":
      return subject.language !== "cpp" && operandsArePure();
    default:
      return false;
  }
}

function isThis(node: Expression): boolean {
  return node.kind === "name" && node.text === "this";
}

/** No operator on it can be overloaded. In C++ that takes a known type. */
export function isBuiltIn(subject: Subject, node: Expression): boolean {
  if (subject.language !== "cpp") return true;
  const type = typeOf(node, false);
  return isScalar(type, false) || (type !== undefined && type.dimensions > 0);
}

/** In Java, anything but arithmetic on primitive locals may throw, or start a class's initialiser. */
export function mayThrow(subject: Subject, node: Syntax): boolean {
  if (!subject.java || node.kind === "literal") return false;
  if (node.kind === "name") return !isScalar(node.variable?.type, true);
  if (node.kind === "declarator" && node.value && !isScalar(node.variable.type, true))
    return node.value.kind !== "literal";
  if ((node.kind === "binary" || node.kind === "assignment") && /^[/%]/.test(node.operator)) return true;
  if (node.kind === "index" || node.kind === "member" || node.kind === "call" || node.kind === "new") return true;
  return childrenOf(node).some((child) => mayThrow(subject, child));
}
