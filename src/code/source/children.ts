import type { Syntax } from "./syntax.js";

const NONE: readonly Syntax[] = [];

function present(...nodes: (Syntax | undefined)[]): Syntax[] {
  return nodes.filter((node) => node !== undefined);
}

/** A node's children in source order. */
export function childrenOf(node: Syntax): readonly Syntax[] {
  switch (node.kind) {
    case "name":
    case "literal":
    case "type":
    case "class":
      return NONE;
    case "declarator":
      return node.value ? [...node.sizes, node.value] : node.sizes;
    case "unary":
    case "update":
    case "cast":
      return [node.operand];
    case "binary":
      return [node.left, node.right];
    case "assignment":
      return [node.target, node.value];
    case "conditional":
      return present(node.condition, node.consequence, node.alternative);
    case "call":
      return [node.callee, ...node.arguments];
    case "member":
      return [node.object];
    case "index":
      return [node.object, node.index];
    case "new":
      return node.arguments;
    case "list":
    case "opaque":
      return node.items;
    case "lambda":
      return [...node.parameters, node.body];
    case "embedded":
    case "labelled":
      return [node.body];
    case "block":
      return node.body;
    case "alternatives":
      return node.arms;
    case "expression":
    case "declaration":
    case "unparsed":
      return node.expressions;
    case "if":
      return present(node.setup, node.condition, node.consequence, node.alternative);
    case "while":
      return [node.condition, node.body];
    case "do":
      return [node.body, node.condition];
    case "for":
      return [...node.setup, ...present(node.condition), ...node.updates, node.body];
    case "foreach":
      return [...node.targets, node.source, node.body];
    case "switch":
      return present(node.setup, node.selector, node.body);
    case "case":
      return node.values;
    case "return":
    case "throw":
    case "yield":
    case "break":
    case "continue":
    case "goto":
      return node.value ? [node.value] : NONE;
    case "catch":
      return present(node.parameter, node.body);
    case "try":
      return [...node.resources, node.body, ...node.handlers, ...present(node.finalizer)];
    case "synchronized":
      return [node.lock, node.body];
  }
}
