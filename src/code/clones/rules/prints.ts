import type { Expression } from "../../source/syntax.js";
import { type Rule, ruleFor } from "../rule.js";
import type { Subject } from "../subject.js";

const PRINTS = /^(?:(?:std)?::)?(?:printf|puts)$/;
const JAVA_PRINTS = /^System\.out\.print(?:ln|f)?$/;

/** Strings alone: the tree also takes `"a" MACRO` for one literal. */
function isText(subject: Subject, node: Expression): boolean {
  return node.kind === "literal" && !subject.someToken(node, (_, at) => subject.tokens[at].kind !== "string");
}

function streamsText(subject: Subject, node: Expression): boolean {
  if (node.kind !== "binary" || node.operator !== "<<") return false;
  const isNamed = (part: Expression, name: string): boolean =>
    part.kind === "name" && !part.variable && (part.text === name || part.text === `std::${name}`);
  const printed = isText(subject, node.right) || isNamed(node.right, "endl");
  return printed && (isNamed(node.left, "cout") || streamsText(subject, node.left));
}

function printsText(subject: Subject, node: Expression): boolean {
  if (node.kind !== "call") return subject.language === "cpp" && streamsText(subject, node);
  const { callee, arguments: values } = node;
  if (values.length !== 1 || !isText(subject, values[0]) || (callee.kind === "name" && callee.variable)) return false;
  const name = subject.tokens
    .slice(callee.first, callee.last + 1)
    .map(({ text }) => text)
    .join("");
  if (!(subject.java ? JAVA_PRINTS : PRINTS).test(name)) return false;
  // A conversion with no argument is a flaw, as `printf(buffer)` is, and deleting it would change the label.
  return !name.endsWith("f") || !subject.someToken(values[0], (text) => text.replaceAll("%%", "").includes("%"));
}

/** Deletes a statement that prints a plain literal. */
export const deletePrint: Rule = ruleFor("expression", (subject, statement) => {
  const { expressions, first, last } = statement;
  if (expressions.length !== 1 || !printsText(subject, expressions[0]) || subject.text(last) !== ";") return;
  if (!subject.isPlain(statement) || subject.givesValue(statement) || subject.text(first - 1) === "(") return;
  const needsPlace = !subject.standsInList(statement) || subject.text(first - 1) === ":";
  return () => [subject.replace(statement, needsPlace ? "{}" : "")];
});
