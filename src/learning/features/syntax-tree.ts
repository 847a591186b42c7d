import type { Arc } from "../../code/graph/digraph.js";
import type { FunctionGraph, GraphNode, NodeKind } from "../../code/graph/types.js";
import { childrenOf } from "../../code/source/children.js";
import type { Expression, Syntax } from "../../code/source/syntax.js";

export const STATEMENT_KINDS: readonly NodeKind[] = [
  ...(["entry", "exit", "expression", "declaration", "unparsed", "condition", "loop"] as const),
  ...(["switch", "case", "catch", "return", "throw", "jump"] as const),
];

export const EXPRESSION_KINDS: readonly Expression["kind"][] = [
  ...(["declarator", "name", "literal", "unary", "update", "binary", "assignment", "conditional", "call"] as const),
  ...(["member", "index", "cast", "new", "type", "list", "opaque", "lambda", "embedded", "class"] as const),
];

/** One expression of a statement's tree. */
export interface Branch {
  readonly expression: Expression;
  /** Its parent's place in the list, or -1 directly under the statement. */
  readonly parent: number;
}

/** The first expressions under a statement, each before its operands. The entry's are the parameters. */
export function branchesOf({ source }: FunctionGraph, node: GraphNode, most: number): Branch[] {
  const branches: Branch[] = [];
  function visit(expressions: readonly Expression[], parent: number): void {
    for (const expression of expressions) {
      if (branches.length >= most) return;
      const place = branches.push({ expression, parent }) - 1;
      // The statements in these have nodes of their own.
      if (expression.kind === "lambda" || expression.kind === "embedded") continue;
      visit(childrenOf(expression) as readonly Expression[], place);
    }
  }
  visit(node.kind === "entry" ? source.parameters : node.expressions, -1);
  return branches;
}

/** The syntax tree above expressions: an arc to each statement from the one that it stands in, or from the entry. */
export function nestingOf({ source, nodes }: FunctionGraph): Arc[] {
  const owners = new Map<Syntax, number>();
  for (const { id, syntax, expressions } of nodes) {
    for (const part of syntax ? [syntax] : expressions) if (!owners.has(part)) owners.set(part, id);
  }
  const arcs: Arc[] = [];
  const pending: [Syntax, number][] = [[source.body, 0]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [syntax, above] = next;
    const owner = owners.get(syntax) ?? above;
    if (owner !== above) arcs.push({ from: above, to: owner });
    for (const child of childrenOf(syntax)) pending.push([child, owner]);
  }
  return arcs.reverse();
}
