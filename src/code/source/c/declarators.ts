import { childIn, childrenIn, type GrammarNode } from "../grammar.js";
import { initialised, type Lowering, UNKNOWN_TYPE } from "../lowering.js";
import type { Declarator, Expression, TypeName, Variable } from "../syntax.js";

/** A lone C++ function can pass for C, so even there `Lock guard(mutex)` declares a variable. */
function isPrototype({ language, run }: Lowering, { children }: GrammarNode): boolean {
  if (language === "cpp") return children.length === 0;
  return !children.some(({ first, last }) => first === last && run.isIdentifier(first));
}

/** Declares the names in one declarator. A function's prototype declares none. */
export function lowerDeclarator(
  lowering: Lowering,
  node: GrammarNode,
  base: TypeName,
  storage: Variable["storage"],
): Declarator[] {
  let { pointers, dimensions, reference } = base;
  const sizes: Expression[] = [];
  let initialiser: GrammarNode | undefined;
  let parameters: GrammarNode | undefined;
  let inner: GrammarNode | undefined = node;
  for (; inner?.type.endsWith("declarator"); inner = childIn(inner, "declarator") ?? inner.children.at(-1)) {
    if (inner.type === "structured_binding_declarator")
      return inner.children.map((name) => lowering.declare(name, name.first, UNKNOWN_TYPE));
    if (inner.type === "init_declarator") initialiser = childIn(inner, "value");
    else if (inner.type === "reference_declarator") reference = true;
    else if (inner.type === "function_declarator") parameters = childIn(inner, "parameters");
    else if (inner.type === "pointer_declarator") {
      pointers++;
      parameters = undefined;
    } else if (inner.type === "array_declarator") {
      dimensions++;
      sizes.unshift(...lowering.expressions(childrenIn(inner, "size")));
    }
  }
  if (!inner || inner.first !== inner.last || !lowering.run.isIdentifier(inner.first)) return [];
  if (parameters && isPrototype(lowering, parameters)) return [];
  const type: TypeName = { base: base.base, pointers, dimensions, reference, constant: base.constant };
  const declared = lowering.declare(node, inner.first, type, storage);
  // The grammar cannot know that `Lock guard(mutex)` names a variable and not a type, and reads a prototype.
  const value: Expression | undefined = parameters
    ? { kind: "list", first: parameters.first, last: parameters.last, items: lowering.namesIn(parameters) }
    : initialiser && lowering.expression(initialiser, node);
  return [initialised(declared, value, sizes)];
}

/** The type that a declaration's declarators start from. */
export function baseTypeOf(lowering: Lowering, node: GrammarNode): TypeName {
  let last = (childIn(node, "declarator") ?? node).first - 1;
  // A hidden annotation between the type and the name is no part of either.
  const type = childIn(node, "type");
  if (type && lowering.run.text(last) !== "const") last = type.last;
  return lowering.type({ first: node.first, last });
}

export function lowerDeclaration(lowering: Lowering, node: GrammarNode): Expression[] {
  const base = baseTypeOf(lowering, node);
  let storage: Variable["storage"] = "local";
  for (const { type, first } of node.children) {
    const specifier = type === "storage_class_specifier" ? lowering.run.text(first) : undefined;
    if (specifier === "extern") return [];
    if (specifier === "static") storage = "static";
  }
  const declared: Declarator[] = [];
  for (const child of node.children) {
    if (child.field === "declarator")
      for (const name of lowerDeclarator(lowering, child, base, storage)) declared.push(name);
  }
  const lowered: Expression[] = [...declared];
  // A condition's declaration holds its value itself, and a structured binding's names share one.
  const binding = childIn(node, "declarator");
  const shared =
    childIn(node, "value") ??
    (binding && declared.length > 0 && !declared[0].value ? childIn(binding, "value") : undefined);
  if (shared && declared.length > 0) lowered[0] = initialised(declared[0], lowering.expression(shared, node));
  const type = childIn(node, "type");
  if (type && lowering.run.text(type.last) === "}")
    lowered.unshift({ kind: "class", first: lowering.run.partner(type.last), last: type.last });
  return lowered;
}

export function lowerParameters(lowering: Lowering, list: GrammarNode | undefined): Declarator[] {
  if (!list) return [];
  return lowering.run.split(list.first + 1, list.last - 1, true).flatMap((part) => lowering.declareSpan(part));
}
