import { childrenOf } from "../source/children.js";
import type { Embedded, Expression, Lambda, NestedClass, SourceFunction, Span, Syntax } from "../source/syntax.js";

export interface Nested {
  readonly syntax: Lambda | Embedded | NestedClass;
  /** It stands under `&&`, `||` or `?:`. */
  readonly optional: boolean;
}

/** A quick test on tokens that spares nearly all statements a walk of their syntax. */
export function mayNest(source: SourceFunction, span: Span): boolean {
  const java = source.language === "java";
  for (let index = span.first; index <= span.last; index++) {
    const text = source.tokens[index].text;
    if (text === "{" || (java && text === "->")) return true;
  }
  return false;
}

/** The outermost lambdas, classes and embedded statements in some expressions, in source order. */
export function findNested(expressions: readonly Syntax[], optional = false, found: Nested[] = []): Nested[] {
  for (const syntax of expressions) {
    if (syntax.kind === "lambda" || syntax.kind === "embedded" || syntax.kind === "class") {
      found.push({ syntax, optional });
    } else if (syntax.kind === "conditional" || (syntax.kind === "binary" && shortCircuits(syntax.operator))) {
      const [first, ...rest] = childrenOf(syntax);
      findNested(rest, true, findNested([first], optional, found));
    } else if (syntax.kind !== "unary" || syntax.operator !== "sizeof") {
      findNested(childrenOf(syntax), optional, found);
    }
  }
  return found;
}

export function shortCircuits(operator: string): boolean {
  return operator === "&&" || operator === "||";
}

/** Calls and `new` can throw. In Java, so can indexing, casts, division and following a reference. */
export function canThrow(syntax: Syntax, java: boolean): boolean {
  switch (syntax.kind) {
    case "call":
    case "new":
    case "opaque":
      return true;
    case "lambda":
    case "embedded":
      return false;
    case "index":
    case "cast":
    case "member":
      if (java) return true;
      break;
    case "binary":
    case "assignment":
      if (java && (syntax.operator[0] === "/" || syntax.operator[0] === "%")) return true;
      break;
    case "declarator":
      // A C++ constructor runs.
      if (!java && syntax.value?.kind === "list") return true;
      break;
  }
  return childrenOf(syntax).some((child) => canThrow(child, java));
}

/** The value of a literal condition. */
export function constantTruth(condition: Expression): boolean | undefined {
  if (condition.kind !== "literal") return undefined;
  if (condition.type === "boolean") return condition.text.toLowerCase() === "true";
  return /^\d+$/.test(condition.text) ? Number(condition.text) !== 0 : undefined;
}

/** What is left of `span` around the holes. It is never an empty list, so a node keeps its position. */
export function spanWithout(span: Span, holes: readonly Span[]): Span[] {
  const spans: Span[] = [];
  let first = span.first;
  for (const hole of holes.toSorted((a, b) => a.first - b.first)) {
    if (hole.last < hole.first || hole.first > span.last) continue;
    if (hole.first > first) spans.push({ first, last: hole.first - 1 });
    first = Math.max(first, hole.last + 1);
  }
  if (first <= span.last) spans.push({ first, last: span.last });
  return spans.length > 0 ? spans : [{ first: span.first, last: span.first - 1 }];
}
