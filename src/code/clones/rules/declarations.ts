import type { Declarator, Span } from "../../source/syntax.js";
import type { Piece } from "../edits.js";
import { type Rule, ruleFor } from "../rule.js";
import type { Subject } from "../subject.js";
import { isScalar } from "../value-types.js";

/** Types that are inferred, declared on the spot or have attributes cannot be written twice. */
const UNREPEATABLE = /^(?:auto|var|__auto_type|static|extern|constexpr|final|thread_local|_Thread_local|[({[@])$/;

/** Whether `T x = v;` means the same as `T x; x = v;`. */
function isAssignable(subject: Subject, { variable, value, first }: Declarator, type: Span): boolean {
  if (!value || value.kind === "list" || subject.text(variable.token + 1) !== "=") return false;
  if (subject.java) return true;
  if (variable.type.reference || !isScalar(variable.type, false) || subject.file.volatiles.has(variable.name))
    return false;
  const own = variable.type.pointers > 0 ? { first, last: variable.token } : type;
  // A macro that stands alone may be a list in braces.
  const listed = value.kind === "name" && /INIT/.test(value.text);
  return !listed && !subject.someToken(own, (text) => /const/i.test(text));
}

/** `int a = 1, b;` becomes `int a; a = 1; int b;`. */
export const splitDeclaration: Rule = ruleFor("declaration", (subject, statement) => {
  const declarators = statement.expressions.filter((part) => part.kind === "declarator");
  if (declarators.length === 0 || declarators.length < statement.expressions.length) return;
  if (!subject.standsInList(statement) || !subject.isPlain(statement) || subject.isConstexpr()) return;
  const type = { first: statement.first, last: declarators[0].first - 1 };
  const wellFormed = declarators.every(
    ({ last }, index) => last + 2 === (declarators[index + 1]?.first ?? statement.last + 1),
  );
  if (!wellFormed || type.last < type.first || subject.text(statement.last) !== ";") return;
  if (subject.someToken(type, (text) => UNREPEATABLE.test(text) && !(subject.java && text === "["))) return;
  // A word that is hidden from the tree, such as a clean-up macro, may belong to one name or to all.
  const annotated = (_: string, at: number): boolean =>
    at > type.first && subject.tokens[at].kind === "identifier" && subject.tokens[at - 1].kind === "identifier";
  if (!subject.java && subject.someToken(type, annotated)) return;
  // The type's own name may be taken by a variable, as in `node node, next;`.
  if (subject.someToken(type, (text) => text === "*" || declarators.some(({ variable }) => variable.name === text)))
    return;
  const moved = declarators.map((declarator) => isAssignable(subject, declarator, type));
  if (declarators.length === 1 && !moved[0]) return;

  const line = subject.newLine(statement.first);
  const pieces = declarators.flatMap(({ first, last, variable }, index): Piece[] => {
    const start = [index > 0 ? line : "", subject.range(type), " "];
    if (!moved[index]) return [...start, subject.range({ first, last }), ";"];
    const name = variable.token;
    return [...start, subject.range({ first, last: name }), ";", line, subject.range({ first: name, last }), ";"];
  });
  return () => [subject.replace(statement, ...pieces)];
});
