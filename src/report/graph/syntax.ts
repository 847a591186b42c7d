import type { FunctionGraph } from "../../code/graph/types.js";
import { childrenOf } from "../../code/source/children.js";
import type { Syntax } from "../../code/source/syntax.js";

/** One element of a syntax tree. The tree is a flat list, since many JSON readers refuse deep nesting. */
export interface SyntaxView {
  readonly id: number;
  /** Null for the parameters and the body. */
  readonly parent: number | null;
  readonly kind: Syntax["kind"];
  readonly line: number;
  /** Its name, operator, literal, field, type or label. */
  readonly text?: string;
  /** The graph node that it is part of. Blocks and labels have none. */
  readonly node?: number;
}

/** A function's syntax in preorder, without the parts of graph nodes that are not `kept`. */
export function viewSyntax({ source, nodes }: FunctionGraph, kept: ReadonlySet<number>): SyntaxView[] {
  const owners = new Map<Syntax, number>();
  for (const { id, expressions } of nodes) for (const expression of expressions) owners.set(expression, id);
  for (const { id, syntax } of nodes) if (syntax) owners.set(syntax, id);

  const views: SyntaxView[] = [];
  const pending: [Syntax, parent: number | null, around: number | undefined][] = [[source.body, null, undefined]];
  for (const parameter of source.parameters.toReversed()) pending.push([parameter, null, undefined]);
  for (let item = pending.pop(); item; item = pending.pop()) {
    const [syntax, parent, around] = item;
    const { kind } = syntax;
    const frames = kind === "block" || kind === "labelled" || kind === "try" || kind === "alternatives";
    const node = frames ? undefined : (owners.get(syntax) ?? around);
    const shown = node === undefined ? kept.size === nodes.length : kept.has(node);
    const id = shown ? views.length : parent;
    const line = source.tokens[syntax.first]?.line ?? source.endLine;
    if (shown) views.push({ id: views.length, parent, kind, line, text: textOf(syntax), node });
    for (const child of childrenOf(syntax).toReversed()) pending.push([child, id, node]);
  }
  return views;
}

function textOf(syntax: Syntax): string | undefined {
  if ("text" in syntax) return syntax.text;
  if ("operator" in syntax) return syntax.operator;
  if ("field" in syntax) return syntax.field;
  if ("variable" in syntax) return syntax.variable.name;
  if ("type" in syntax) return syntax.type.base + "*".repeat(syntax.type.pointers);
  return "label" in syntax ? syntax.label : undefined;
}
