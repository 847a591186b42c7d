import { type Operand, POINTER } from "../instructions.js";
import { ANY_TRUTH, type Builder, type Label, type Typed } from "./builder.js";
import { bind, lowerCondition, lowerValue } from "./lower-expressions.js";
import { lowerStatement } from "./lower-statements.js";
import type { Expression, Of } from "./syntax.js";
import { isPrimitive, isString, scalarOf, TRUTH, unboxed } from "./types.js";

function matches(builder: Builder, given: Typed, label: Expression): Operand {
  if (label.is === "literal" && label.value === null)
    return { op: "==", left: given.value, right: { op: "number", value: 0 }, type: POINTER };
  const isEnum = label.is === "name" && !isString(given.type) && !isPrimitive(unboxed(given.type));
  if (isEnum) return ANY_TRUTH;
  const wanted = lowerValue(builder, label);
  if (isString(given.type) || isString(wanted.type))
    return builder.builtIn("java.util.Objects", "equals", [given, wanted], TRUTH, label.at).value;
  return { op: "==", left: given.value, right: wanted.value, type: scalarOf(unboxed(given.type)) };
}

/** A chain of tests, and then the bodies. As an expression it leaves at `yielded`, and has no way past its cases. */
export function lowerSwitch(builder: Builder, { value, cases, at }: Omit<Of<"switch">, "is">, yielded?: Label): void {
  const given = lowerValue(builder, value);
  const done = yielded ?? {};
  const bodies = cases.map((): Label => ({}));
  for (const [place, { labels, pattern, at: head }] of cases.entries()) {
    if (pattern) builder.maybe(bodies[place], head);
    for (const label of labels) {
      const next: Label = {};
      builder.branch(matches(builder, given, label), bodies[place], next, label.at);
      builder.start(next);
    }
  }
  builder.jump(bodies[cases.findIndex(({ isDefault }) => isDefault)] ?? (yielded ? builder.nowhere() : done), at);
  const lowerBodies = (): void => {
    for (const [place, { pattern, guard, isRule, body, at: head }] of cases.entries()) {
      builder.start(bodies[place]);
      if (pattern) bind(builder, pattern, given, head);
      if (guard) {
        const passed: Label = {};
        lowerCondition(builder, guard, passed, builder.nowhere());
        builder.start(passed);
      }
      for (const each of body)
        lowerStatement(builder, yielded && isRule && each.is === "expression" ? { ...each, is: "yield" } : each);
      if (isRule) builder.jump(done, head);
    }
  };
  builder.scoped(lowerBodies, { targets: [...builder.jumps.targets, { leave: done, isBreakable: true }] });
  builder.start(done);
}
