import type { Statement } from "../../source/syntax.js";
import { type Rule, ruleFor } from "../rule.js";
import type { Subject } from "../subject.js";

/** An `if` after an `else`, with no directive or macro that could move either of its ends. */
function isWholeIf(subject: Subject, statement: Statement | undefined, around: Statement): statement is Statement {
  if (statement?.kind !== "if" || subject.text(statement.first) !== "if" || subject.text(around.first - 1) !== "else")
    return false;
  if (subject.hasDirective({ first: around.first, last: around.last + 1 })) return false;
  let last: Statement = statement;
  while (last.kind === "if") last = last.alternative ?? last.consequence;
  return subject.isBraced(last) || subject.isPlain(last);
}

/** `else { if … }` becomes `else if …`. */
export const joinElseIf: Rule = ruleFor("if", (subject, { alternative: block }) => {
  if (!subject.isBraced(block) || block.body.length !== 1) return;
  const [inner] = block.body;
  // Without the braces, an `else` that follows would go to the inner `if`.
  if (!isWholeIf(subject, inner, block) || subject.text(block.last + 1) === "else") return;
  if (inner.first !== block.first + 1 || inner.last !== block.last - 1) return;
  return () => [subject.replace(block, " ".repeat(Number(subject.touchesPrevious(block.first))), subject.range(inner))];
});

/** `else if …` becomes `else { if … }`. */
export const splitElseIf: Rule = ruleFor("if", (subject, { alternative: inner }) => {
  if (!inner || !isWholeIf(subject, inner, inner)) return;
  const [open, close] = [subject.newLine(inner.first, 1), subject.newLine(inner.first)];
  return () => [subject.replace(inner, "{", open, subject.range(inner), close, "}")];
});
