import type { Random } from "../../base/random.js";
import { type FunctionGraph, type GraphNode, isStatement } from "../graph/types.js";
import type { Expression, Span, Statement } from "../source/syntax.js";

/** Unlike a clone, these rewrites break a function, in the ways that security fixes most often undo. */
export type Injection = "guard dropped" | "bound loosened" | "free moved" | "free dropped" | "initialiser dropped";

export interface Injected {
  readonly injection: Injection;
  readonly code: string;
}

type Edit = readonly [start: number, end: number, text: string];

/** One way to break the function whose text is `code`, chosen at random, or undefined if it offers none. */
export function inject(code: string, graph: FunctionGraph, injection: Injection, random: Random): Injected | undefined {
  const { tokens } = graph.source;
  const replace = ({ first, last }: Span, text: string): Edit => [
    tokens[first].offset,
    tokens[last].offset + tokens[last].text.length,
    text,
  ];
  const textOf = (span: Span): string => code.slice(replace(span, "")[0], replace(span, "")[1]);
  const statements = graph.nodes.filter(isStatement);

  function editsAt({ syntax, expressions, kind, id }: GraphNode): Edit[] | undefined {
    const [first] = expressions;
    switch (injection) {
      case "guard dropped":
        return syntax?.kind === "if" && !syntax.alternative && leaves(syntax.consequence)
          ? [replace(syntax, ";")]
          : undefined;
      case "bound loosened": {
        const [tight, looser] = kind === "loop" ? ["<", "<="] : [">=", ">"];
        if (first?.kind !== "binary" || first.operator !== tight || tokens[first.left.last + 1].text !== tight)
          return undefined;
        return [replace({ first: first.left.last + 1, last: first.left.last + 1 }, looser)];
      }
      case "free dropped":
        return kind === "expression" && syntax && isFree(first) ? [replace(syntax, ";")] : undefined;
      case "free moved": {
        const before = graph.nodes[id - 1];
        const isAdjacent = before.kind === "expression" && before.syntax && before.syntax.last + 1 === syntax?.first;
        if (!isAdjacent || kind !== "expression" || !syntax || !before.syntax || !isFree(first)) return undefined;
        return [replace(before.syntax, textOf(syntax)), replace(syntax, textOf(before.syntax))];
      }
      case "initialiser dropped":
        if (first?.kind !== "declarator" || first.value?.kind !== "literal" || first.sizes.length > 0) return undefined;
        return tokens[first.value.first - 1].text === "="
          ? [replace({ first: first.value.first - 1, last: first.value.last }, "")]
          : undefined;
    }
  }

  const choices = statements.map(editsAt).filter((edits) => edits !== undefined);
  if (choices.length === 0) return undefined;
  const edited = random
    .pick(choices)
    .reduceRight((text, [start, end, put]) => text.slice(0, start) + put + text.slice(end), code);
  return { injection, code: edited };
}

function leaves(statement: Statement): boolean {
  if (statement.kind !== "block") return ["return", "throw", "goto", "break", "continue"].includes(statement.kind);
  return statement.body.length > 0 && statement.body.length <= 3 && leaves(statement.body[statement.body.length - 1]);
}

function isFree(expression: Expression | undefined): boolean {
  if (expression?.kind === "unary") return expression.operator === "delete";
  return expression?.kind === "call" && expression.callee.kind === "name" && /^[kv]*free$/.test(expression.callee.text);
}
