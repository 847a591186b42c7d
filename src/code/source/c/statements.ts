import { blockOf } from "../alternatives.js";
import { childIn, childOfType, type GrammarNode } from "../grammar.js";
import type { Lowering } from "../lowering.js";
import type { Catch, Expression, If, Statement } from "../syntax.js";
import { baseTypeOf, lowerDeclaration, lowerDeclarator, lowerParameters } from "./declarators.js";

const DECLARES_NO_VARIABLE =
  /^(?:type_definition|(?:alias|using|static_assert|template)_declaration|namespace_alias_definition|(?:struct|union|enum|class|sized_type)_specifier)$/;

function lowerCondition(lowering: Lowering, node: GrammarNode): { setup?: Statement; condition: Expression } {
  const clause = childIn(node, "condition");
  if (clause?.type !== "condition_clause") return { condition: lowering.expression(clause, node) };
  const initialiser = childIn(clause, "initializer");
  const setup = initialiser && lowering.body(initialiser.children[0], initialiser);
  const value = childIn(clause, "value");
  const declared = value?.type === "declaration" ? lowerDeclaration(lowering, value)[0] : undefined;
  return { setup, condition: declared ?? lowering.expression(value, clause) };
}

function lowerArm(lowering: Lowering, node: GrammarNode): If {
  const { first, last } = node;
  const { setup, condition } = lowerCondition(lowering, node);
  const branch = childIn(node, "consequence");
  return {
    kind: "if",
    first,
    last,
    head: lowering.head(node, branch),
    setup,
    condition,
    consequence: lowering.body(branch, node),
  };
}

function lowerHeaded(lowering: Lowering, node: GrammarNode): Statement {
  const { first, last } = node;
  const { setup, condition } = lowerCondition(lowering, node);
  const bodyNode = childIn(node, "body");
  const head = lowering.head(node, bodyNode);
  const body = lowering.body(bodyNode, node);
  if (node.type === "switch_statement") return { kind: "switch", first, last, head, setup, selector: condition, body };
  if (lowering.run.text(first) === "while") return { kind: "while", first, last, head, condition, body };
  return { kind: "foreach", first, last, head, targets: [], source: condition, body };
}

function lowerRangeLoop(lowering: Lowering, node: GrammarNode): Statement {
  const { first, last } = node;
  const initialiser = childIn(node, "initializer");
  const setup = initialiser && lowering.body(initialiser.children[0], initialiser);
  const source = lowering.operand(node, "right");
  const declarator = childIn(node, "declarator");
  const base = baseTypeOf(lowering, { ...node, first: (initialiser?.last ?? first + 1) + 1 });
  const targets = declarator ? lowerDeclarator(lowering, declarator, base, "local") : [];
  const body = childIn(node, "body");
  const loop: Statement = {
    kind: "foreach",
    first,
    last,
    head: lowering.head(node, body),
    targets,
    source,
    body: lowering.body(body, node),
  };
  return setup ? blockOf([setup, loop], node) : loop;
}

/** The grammar nests the statements after a label in it; in the vocabulary they follow it. */
function lowerCase(lowering: Lowering, node: GrammarNode): Statement[] {
  const value = childIn(node, "value");
  const colon = Math.min((value?.last ?? node.first) + 1, node.last);
  const values = value ? [lowering.expression(value, node)] : [];
  const marker: Statement = { kind: "case", first: node.first, last: colon, values, isDefault: !value, arrow: false };
  const following = node.children.filter((child) => child !== value);
  return [marker, ...lowering.statements(following, { first: colon + 1, last: node.last })];
}

function lowerHandler(lowering: Lowering, node: GrammarNode): Catch {
  const body = childIn(node, "body");
  const [parameter] = lowerParameters(lowering, childIn(node, "parameters"));
  return {
    kind: "catch",
    first: node.first,
    last: node.last,
    head: lowering.head(node, body),
    parameter,
    body: lowering.body(body, node),
  };
}

function lowerTry(lowering: Lowering, node: GrammarNode): Statement {
  const body = lowering.body(childIn(node, "body"), node);
  const handlers = node.children
    .filter((child) => child.type === "catch_clause" || child.type === "seh_except_clause")
    .map((child) => lowering.scopes.within(() => lowerHandler(lowering, child)));
  const final = childOfType(node, "seh_finally_clause");
  const finalizer = final && lowering.body(childIn(final, "body"), final);
  return { kind: "try", first: node.first, last: node.last, resources: [], body, handlers, finalizer };
}

function lowerNestedFunction(lowering: Lowering, node: GrammarNode): Statement {
  const { first, last } = node;
  const body = childIn(node, "body");
  const close = (body?.first ?? last) - 1;
  const list = { ...node, first: lowering.run.partner(close), last: close };
  const lambda = lowering.scopes.within(
    (): Expression => ({
      kind: "lambda",
      first,
      last,
      parameters: lowerParameters(lowering, list),
      body: lowering.body(body, node),
    }),
  );
  return { kind: "declaration", first, last, expressions: [lambda] };
}

/** A constructor's `: field(value)` is an assignment. */
function asAssignment(statement: Statement): Statement {
  const call = statement.kind === "expression" ? statement.expressions[0] : undefined;
  if (call?.kind !== "call" || call.callee.kind !== "name") return statement;
  const { first, last } = call;
  const value: Expression =
    call.arguments.length === 1
      ? call.arguments[0]
      : { kind: "list", first: call.callee.last + 1, last, items: call.arguments };
  const target = { ...call.callee, variable: undefined };
  return {
    kind: "expression",
    first,
    last,
    expressions: [{ kind: "assignment", first, last, operator: "=", target, value }],
  };
}

export function lowerStatement(lowering: Lowering, node: GrammarNode): Statement | Statement[] | undefined {
  const { first, last } = node;
  switch (node.type) {
    case "compound_statement": {
      if (lowering.run.text(first) !== ":") return lowering.block(node);
      const block = lowering.block({ ...node, first: first + 1 });
      return blockOf(block.body.map(asAssignment), node);
    }
    case "declaration": {
      const expressions = lowerDeclaration(lowering, node);
      return expressions.length > 0 ? { kind: "declaration", first, last, expressions } : blockOf([], node);
    }
    case "if_statement":
      return lowering.scopes.within(() => lowering.ifChain(node, (arm) => lowerArm(lowering, arm)));
    case "while_statement":
    case "switch_statement":
      return lowering.scopes.within(() => lowerHeaded(lowering, node));
    case "for_range_loop":
      return lowering.scopes.within(() => lowerRangeLoop(lowering, node));
    case "case_statement":
      return lowerCase(lowering, node);
    case "goto_statement":
      return lowering.jump("goto", node);
    case "return_statement":
    case "co_return_statement":
      return lowering.jump(lowering.run.text(first) === "goto" ? "goto" : "return", node);
    case "co_yield_statement":
    case "seh_leave_statement":
      return { kind: "expression", first, last, expressions: lowering.expressions(node.children) };
    case "try_statement":
    case "seh_try_statement":
      return lowerTry(lowering, node);
    case "function_definition":
      return lowerNestedFunction(lowering, node);
    default:
      return lowering.sharedStatement(node) ?? (DECLARES_NO_VARIABLE.test(node.type) ? blockOf([], node) : undefined);
  }
}
