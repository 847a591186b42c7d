import { childIn, childOfType, type GrammarNode } from "../grammar.js";
import { initialised, type Lowering, UNKNOWN_TYPE } from "../lowering.js";
import type { Declarator, Expression } from "../syntax.js";
import { isCapitalised } from "../tokens/declarations.js";
import { ASSEMBLY } from "../tokens/keywords.js";
import { lowerParameters } from "./declarators.js";

const NAMED_CAST = /^(?:static|dynamic|const|reinterpret)_cast$/;
const WRITTEN_OPERAND = /^"[=+]/;

/** Inline assembly reads the variables in it, and writes those after a `"=…"` constraint. */
function lowerAssembly(lowering: Lowering, node: GrammarNode): Expression {
  const { run } = lowering;
  const items = lowering.namesIn(node).map((name): Expression => {
    const { first, last } = name;
    const constraint = run.text(first - 2);
    if (!WRITTEN_OPERAND.test(constraint) || run.text(last + 1) !== ")") return name;
    const value: Expression = { kind: "opaque", first: first - 2, last: first - 2, items: [] };
    return { kind: "assignment", first, last, operator: constraint[1] === "=" ? "=" : "+=", target: name, value };
  });
  return { kind: "opaque", first: node.first, last: node.last, items };
}

/** A repair showed these tokens as one name, because they are no value that the grammar knows. */
function lowerStandIn(lowering: Lowering, node: GrammarNode): Expression {
  const { first, last } = node;
  const { run } = lowering;
  if (ASSEMBLY.has(run.text(first))) return lowerAssembly(lowering, node);
  if (run.text(first) === "operator" || run.text(last + 1) === "(" || run.text(last + 1) === "{")
    return lowering.name(node);
  const items = lowering.namesIn(node);
  return items.length === 0 && run.isWord(first)
    ? lowering.typeExpression(node)
    : { kind: "opaque", first, last, items };
}

/** Without headers, `(u32)(x)` reads as a call and `(u32)&x` as an `and`. A bracketed name that is no variable is a type. */
function isBracketedType(lowering: Lowering, node: GrammarNode | undefined): node is GrammarNode {
  if (
    node?.type !== "parenthesized_expression" ||
    node.last !== node.first + 2 ||
    !lowering.run.isIdentifier(node.first + 1)
  )
    return false;
  return lowering.scopes.lookup(lowering.run.text(node.first + 1)) === undefined;
}

function lowerBinary(lowering: Lowering, node: GrammarNode): Expression | undefined {
  const left = node.children[0];
  if (!isBracketedType(lowering, left) || isCapitalised(lowering.run.text(left.first + 1))) return undefined;
  const operator = lowering.run.text(left.last + 1);
  if (operator !== "&" && operator !== "*" && operator !== "-") return undefined;
  const { first, last } = node;
  const operand: Expression = {
    kind: "unary",
    first: left.last + 1,
    last,
    operator,
    operand: lowering.operand(node, "right"),
  };
  return { kind: "cast", first, last, type: lowering.type(left.children[0]), operand };
}

function lowerCall(lowering: Lowering, node: GrammarNode): Expression {
  const { first, last } = node;
  const callee = childIn(node, "function");
  const values = lowering.expressions(childIn(node, "arguments")?.children ?? []);
  if (callee && values.length === 1) {
    const named = callee.type === "template_function" && NAMED_CAST.test(lowering.run.text(first));
    const written = named
      ? { first: first + 2, last: callee.last }
      : callee.type === "primitive_type"
        ? callee
        : undefined;
    const type = written ?? (isBracketedType(lowering, callee) ? callee.children[0] : undefined);
    if (type) return { kind: "cast", first, last, type: lowering.type(type), operand: values[0] };
  }
  return { kind: "call", first, last, callee: lowering.expression(callee, node), arguments: values };
}

function lowerLambda(lowering: Lowering, node: GrammarNode): Expression {
  const captured = (childIn(node, "captures")?.children ?? [])
    .filter((capture) => capture.type === "lambda_capture_initializer")
    .map((capture): Declarator => {
      const value = lowering.operand(capture, "right");
      return initialised(lowering.declare(capture, (childIn(capture, "left") ?? capture).first, UNKNOWN_TYPE), value);
    });
  const declarator = childIn(node, "declarator");
  const parameters = [...captured, ...lowerParameters(lowering, declarator && childIn(declarator, "parameters"))];
  return {
    kind: "lambda",
    first: node.first,
    last: node.last,
    parameters,
    body: lowering.body(childIn(node, "body"), node),
  };
}

function lowerNew(lowering: Lowering, node: GrammarNode): Expression {
  const operands = [childIn(node, "placement"), childIn(node, "declarator"), childIn(node, "arguments")];
  const written = lowering.type(childIn(node, "type") ?? node);
  const type = childOfType(node, "new_declarator") ? { ...written, dimensions: 1 } : written;
  return {
    kind: "new",
    first: node.first,
    last: node.last,
    type,
    arguments: lowering.expressions(operands.flatMap((part) => part?.children ?? [])),
  };
}

export function lowerExpression(lowering: Lowering, node: GrammarNode): Expression | undefined {
  const { first, last } = node;
  switch (node.type) {
    case "identifier":
      return first === last && lowering.run.isIdentifier(first) ? undefined : lowerStandIn(lowering, node);
    case "number_literal":
      return lowering.literal(node);
    case "binary_expression":
      return lowerBinary(lowering, node);
    case "call_expression":
      return lowerCall(lowering, node);
    case "field_expression": {
      const object = lowering.operand(node, "argument");
      const field = childIn(node, "field") ?? node;
      const arrow = lowering.run.text((childIn(node, "argument") ?? node).last + 1).startsWith("->");
      const name =
        field.type === "template_method" ? lowering.run.text(field.first) : lowering.run.join(field.first, field.last);
      return { kind: "member", first, last, object, field: name, arrow };
    }
    case "subscript_expression": {
      const object = lowering.operand(node, "argument");
      const index = childIn(node, "index") ?? childIn(node, "indices")?.children[0];
      return { kind: "index", first, last, object, index: lowering.expression(index, node) };
    }
    case "qualified_identifier":
      return lowering.name(node);
    case "template_function":
      return { kind: "name", first, last, text: lowering.run.text(first), variable: undefined };
    case "sizeof_expression":
      return { kind: "unary", first, last, operator: "sizeof", operand: lowering.expression(node.children[0], node) };
    case "type_descriptor":
    case "primitive_type":
    case "type_identifier":
      return first === last && lowering.scopes.lookup(lowering.run.text(first))
        ? lowering.name(node)
        : lowering.typeExpression(node);
    case "compound_literal_expression":
      return {
        kind: "cast",
        first,
        last,
        type: lowering.type(childIn(node, "type") ?? node),
        operand: lowering.operand(node, "value"),
      };
    case "initializer_pair":
      return lowering.operand(node, "value");
    case "compound_statement":
      return { kind: "embedded", first, last, body: lowering.block(node) };
    case "lambda_expression":
      return lowering.scopes.within(() => lowerLambda(lowering, node));
    case "new_expression":
      return lowerNew(lowering, node);
    default:
      return undefined;
  }
}
