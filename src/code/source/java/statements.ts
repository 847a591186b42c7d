import { blockOf } from "../alternatives.js";
import { childIn, childOfType, childrenIn, type GrammarNode } from "../grammar.js";
import { initialised, type Lowering } from "../lowering.js";
import type { Case, Catch, Declarator, Expression, Statement, Switch, While } from "../syntax.js";

/** Declares the `name` of a node whose `type` is its own or its parent's. */
function lowerDeclarator(lowering: Lowering, node: GrammarNode, typed: GrammarNode): Declarator {
  const base = lowering.type(childIn(typed, "type") ?? typed);
  const brackets = childIn(node, "dimensions");
  const type = brackets ? { ...base, dimensions: base.dimensions + lowering.type(brackets).dimensions } : base;
  return lowering.declare(node, (childIn(node, "name") ?? node).first, type);
}

function lowerInitialised(lowering: Lowering, node: GrammarNode, typed: GrammarNode): Declarator {
  return initialised(lowerDeclarator(lowering, node, typed), lowering.optionalOperand(node, "value"));
}

function lowerLabel(lowering: Lowering, label: GrammarNode, arrow: boolean, limit: number): Case {
  const { first, last } = label;
  const isDefault = lowering.run.text(last) === "default";
  const values = lowering.expressions(label.children.filter((child) => lowering.run.text(child.first) !== "default"));
  return { kind: "case", first, last: Math.min(last + 1, limit), values, isDefault, arrow };
}

function lowerArm(lowering: Lowering, arm: GrammarNode, givesValue: boolean): Statement[] {
  const arrow = arm.type === "switch_rule";
  const labels = arm.children.filter((child) => child.type === "switch_label");
  const markers = labels.map((label) => lowerLabel(lowering, label, arrow, arm.last));
  const rest = arm.children.filter((child) => child.type !== "switch_label");
  const body = lowering.statements(rest, { first: (markers.at(-1)?.last ?? arm.first - 1) + 1, last: arm.last });
  const [only] = body;
  if (!arrow || !givesValue || only?.kind !== "expression") return [...markers, ...body];
  return [...markers, { kind: "yield", first: only.first, last: only.last, value: only.expressions[0] }];
}

export function lowerSwitch(lowering: Lowering, node: GrammarNode, givesValue: boolean): Switch {
  const selector = lowering.operand(node, "condition");
  const block = childIn(node, "body");
  const arms = lowering.scopes.within(() =>
    (block?.children ?? []).flatMap((arm) =>
      arm.type === "switch_rule"
        ? lowering.scopes.within(() => lowerArm(lowering, arm, givesValue))
        : lowerArm(lowering, arm, givesValue),
    ),
  );
  return {
    kind: "switch",
    first: node.first,
    last: node.last,
    head: lowering.head(node, block),
    selector,
    body: blockOf(arms, block ?? node),
  };
}

function lowerHandler(lowering: Lowering, node: GrammarNode): Catch {
  const formal = childOfType(node, "catch_formal_parameter");
  const type = formal && childOfType(formal, "catch_type");
  const parameter = formal && lowering.declare(formal, formal.last, lowering.type(type ?? formal));
  const body = childIn(node, "body");
  return {
    kind: "catch",
    first: node.first,
    last: node.last,
    head: lowering.head(node, body),
    parameter,
    body: lowering.body(body, node),
  };
}

function lowerResource(lowering: Lowering, node: GrammarNode): Statement {
  const { first, last } = node;
  if (childIn(node, "name"))
    return { kind: "declaration", first, last, expressions: [lowerInitialised(lowering, node, node)] };
  return { kind: "expression", first, last, expressions: lowering.expressions(node.children) };
}

function lowerTry(lowering: Lowering, node: GrammarNode): Statement {
  const guarded = lowering.scopes.within(() => ({
    resources: (childIn(node, "resources")?.children ?? []).map((resource) => lowerResource(lowering, resource)),
    body: lowering.body(childIn(node, "body"), node),
  }));
  const handlers = node.children
    .filter((child) => child.type === "catch_clause")
    .map((child) => lowering.scopes.within(() => lowerHandler(lowering, child)));
  const final = childOfType(node, "finally_clause");
  return {
    kind: "try",
    first: node.first,
    last: node.last,
    ...guarded,
    handlers,
    finalizer: final && lowering.body(final.children[0], final),
  };
}

function lowerForeach(lowering: Lowering, node: GrammarNode): Statement {
  const source = lowering.operand(node, "value");
  const declared = { first: (childIn(node, "type") ?? node).first, last: (childIn(node, "name") ?? node).last };
  const targets = [lowerDeclarator(lowering, { ...node, ...declared }, node)];
  const body = childIn(node, "body");
  return {
    kind: "foreach",
    first: node.first,
    last: node.last,
    head: lowering.head(node, body),
    targets,
    source,
    body: lowering.body(body, node),
  };
}

/** These open no scope of their own: a pattern's variable stays in view after `if (!(x instanceof T t)) return;`. */
function lowerGuarded(lowering: Lowering, node: GrammarNode, field: string): Omit<While, "kind"> {
  const { first, last } = node;
  const condition = lowering.operand(node, "condition");
  const head = { first, last: (childIn(node, "condition") ?? node).last };
  return { first, last, head, condition, body: lowering.body(childIn(node, field), node) };
}

export function lowerStatement(lowering: Lowering, node: GrammarNode): Statement | undefined {
  const { first, last } = node;
  switch (node.type) {
    case "block":
      return lowering.block(node);
    case "local_variable_declaration": {
      const expressions: Expression[] = childrenIn(node, "declarator").map((declarator) =>
        lowerInitialised(lowering, declarator, node),
      );
      return { kind: "declaration", first, last, expressions };
    }
    case "if_statement":
      return lowering.ifChain(node, (arm) => {
        const { head, condition, body } = lowerGuarded(lowering, arm, "consequence");
        return { kind: "if", first: arm.first, last: arm.last, head, condition, consequence: body };
      });
    case "while_statement":
      return { kind: "while", ...lowerGuarded(lowering, node, "body") };
    case "enhanced_for_statement":
      return lowering.scopes.within(() => lowerForeach(lowering, node));
    case "switch_expression":
      return lowerSwitch(lowering, node, false);
    case "try_statement":
    case "try_with_resources_statement":
      return lowering.scopes.within(() => lowerTry(lowering, node));
    case "yield_statement":
      return lowering.jump("yield", node);
    case "assert_statement":
      return { kind: "expression", first, last, expressions: lowering.expressions(node.children) };
    case "synchronized_statement": {
      const body = childIn(node, "body");
      const lock = lowering.expression(node.children[0], node);
      return {
        kind: "synchronized",
        first,
        last,
        head: lowering.head(node, body),
        lock,
        body: lowering.body(body, node),
      };
    }
    case "class_declaration":
      return blockOf([], node);
    default:
      return lowering.sharedStatement(node);
  }
}
