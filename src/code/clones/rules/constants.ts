import type { Literal } from "../../source/syntax.js";
import { type Rule, ruleFor } from "../rule.js";
import type { Subject } from "../subject.js";
import { isNumeric, typeOf } from "../value-types.js";

const INTEGER = /^(0|[1-9]\d*|0[xX][\da-fA-F]+)([uUlL]*)$/;
const [MIN_OFFSET, MAX_OFFSET] = [10, 1000];
const INT_MAX = 2 ** 31 - 1;

/** Whether a zero is surely a number, and no null pointer. */
function isArithmetic(subject: Subject, zero: Literal): boolean {
  const parent = subject.parent(zero);
  switch (parent?.kind) {
    case "index":
      return subject.language === "c";
    case "declarator":
      return isNumeric(parent.variable.type, false);
    case "assignment":
      return isNumeric(typeOf(parent.target, false), false);
    case "binary":
      return (
        parent.operator !== "," && isNumeric(typeOf(parent.left === zero ? parent.right : parent.left, false), false)
      );
    default:
      return false;
  }
}

/** An integer `c` becomes `(d - r)`, where `d` is `c + r`. Both keep its suffix, and so its type. */
export const disguiseConstant: Rule = ruleFor("literal", (subject, literal) => {
  const match = literal.type === "number" ? INTEGER.exec(literal.text) : null;
  if (!match) return;
  const [value, suffix] = [Number(match[1]), match[2]];
  if (value + MAX_OFFSET > INT_MAX || (value === 0 && !subject.java && !isArithmetic(subject, literal))) return;
  // `while (1)` is an idiom, and the graph would gain a way out of the loop.
  if (/^(?:while|do|for)$/.test(subject.parent(literal)?.kind ?? "")) return;
  return (random) => {
    const offset = MIN_OFFSET + random.below(MAX_OFFSET - MIN_OFFSET + 1);
    return [subject.replace(literal, `(${value + offset}${suffix} - ${offset}${suffix})`)];
  };
});
