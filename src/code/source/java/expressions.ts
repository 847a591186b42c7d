import { childIn, childOfType, childrenIn, type GrammarNode } from "../grammar.js";
import { type Lowering, UNKNOWN_TYPE } from "../lowering.js";
import type { Declarator, Expression } from "../syntax.js";
import { lowerSwitch } from "./statements.js";

function lowerCall(lowering: Lowering, node: GrammarNode): Expression {
  const { first, last } = node;
  const object = lowering.optionalOperand(node, "object");
  const name = childIn(node, "name") ?? node;
  const text = lowering.run.text(name.first);
  // Methods and variables have separate names, so a callee is never a local.
  const callee: Expression = object
    ? { kind: "member", first, last: name.last, object, field: text, arrow: false }
    : { kind: "name", first, last: name.last, text, variable: undefined };
  return {
    kind: "call",
    first,
    last,
    callee,
    arguments: lowering.expressions(childIn(node, "arguments")?.children ?? []),
  };
}

function lowerNew(lowering: Lowering, node: GrammarNode): Expression {
  const sizes = childrenIn(node, "dimensions");
  const written = lowering.type(childIn(node, "type") ?? node);
  const operands = [...sizes, ...childrenIn(node, "value"), ...childrenIn(node, "arguments")].flatMap(
    (part) => part.children,
  );
  const values = lowering.expressions(operands);
  const body = childOfType(node, "class_body");
  if (body) values.push({ kind: "class", first: body.first, last: body.last });
  return {
    kind: "new",
    first: node.first,
    last: node.last,
    type: { ...written, dimensions: sizes.length },
    arguments: values,
  };
}

function lowerLambda(lowering: Lowering, node: GrammarNode): Expression {
  const list = childIn(node, "parameters");
  const parts = list?.type === "identifier" ? [list] : (list?.children ?? []);
  const parameters = parts.flatMap((part): Declarator[] =>
    part.first === part.last ? [lowering.declare(part, part.first, UNKNOWN_TYPE)] : lowering.declareSpan(part),
  );
  const { first, last } = node;
  const body = childIn(node, "body");
  if (!body || body.type === "block")
    return { kind: "lambda", first, last, parameters, body: lowering.body(body, node) };
  return {
    kind: "lambda",
    first,
    last,
    parameters,
    body: { kind: "return", first: body.first, last, value: lowering.expression(body, node) },
  };
}

function lowerInstanceof(lowering: Lowering, node: GrammarNode): Expression {
  const left = lowering.operand(node, "left");
  const type = childIn(node, "right");
  const name = childIn(node, "name");
  const right =
    type && name
      ? lowering.declare({ first: type.first, last: name.last }, name.first, lowering.type(type))
      : type
        ? lowering.typeExpression(type)
        : lowering.operand(node, "pattern");
  return { kind: "binary", first: node.first, last: node.last, operator: "instanceof", left, right };
}

export function lowerExpression(lowering: Lowering, node: GrammarNode): Expression | undefined {
  const { first, last } = node;
  switch (node.type) {
    case "decimal_integer_literal":
      return lowering.literal(node);
    case "method_invocation":
      return lowerCall(lowering, node);
    case "field_access":
      return {
        kind: "member",
        first,
        last,
        object: lowering.operand(node, "object"),
        field: lowering.run.text(last),
        arrow: false,
      };
    case "method_reference":
      return {
        kind: "member",
        first,
        last,
        object: lowering.expression(node.children[0], node),
        field: lowering.run.text(last),
        arrow: false,
      };
    case "array_access":
      return {
        kind: "index",
        first,
        last,
        object: lowering.operand(node, "array"),
        index: lowering.operand(node, "index"),
      };
    case "object_creation_expression":
    case "array_creation_expression":
      return lowerNew(lowering, node);
    case "lambda_expression":
      return lowering.scopes.within(() => lowerLambda(lowering, node));
    case "switch_expression":
      return { kind: "embedded", first, last, body: lowerSwitch(lowering, node, true) };
    case "instanceof_expression":
      return lowerInstanceof(lowering, node);
    case "pattern":
    case "guard":
      return lowering.expression(node.children[0], node);
    case "type_pattern":
    case "record_pattern_component":
      return lowering.declareSpan(node)[0];
    case "record_pattern":
      return { kind: "list", first, last, items: lowering.expressions(node.children.at(-1)?.children ?? []) };
    case "class_literal":
    case "generic_type":
    case "array_type":
      return lowering.typeExpression(node);
    default:
      return undefined;
  }
}
