import type { For, Span, Statement } from "../../source/syntax.js";
import type { Piece } from "../edits.js";
import { holdsOuterCase, mayBeConstant, mayBeFollowed, mayJumpOut, resistsCopying } from "../flow.js";
import { type Rule, ruleFor } from "../rule.js";
import { descendants, type Subject } from "../subject.js";

/** The three clauses of a `for`'s head, less their semicolons. */
function clausesOf(subject: Subject, { head }: For): Span[] {
  const clauses: Span[] = [];
  let [first, depth] = [head.first + 2, 0];
  for (let at = first; at < head.last; at++) {
    const text = subject.text(at);
    if (text === "(" || text === "{") depth++;
    else if (text === ")" || text === "}") depth--;
    else if (text === ";" && depth === 0) {
      clauses.push({ first, last: at - 1 });
      first = at + 1;
    }
  }
  return [...clauses, { first, last: head.last - 1 }];
}

function isEmpty({ first, last }: Span): boolean {
  return last < first;
}

/** The body as statements that more can follow. It keeps its braces if it declares anything. */
function openBody(subject: Subject, body: Statement): Span {
  const closed =
    !subject.isBraced(body) ||
    body.body.length === 0 ||
    body.body.some((inner) => inner.kind === "declaration" || inner.kind === "block" || !subject.isPlain(inner)) ||
    subject.someToken(body, (text) => text === "instanceof");
  return closed ? body : { first: body.first + 1, last: body.last - 1 };
}

/** `for (I; C; S) B` becomes `{ I; while (C) { B S; } }`. */
export const forToWhile: Rule = ruleFor("for", (subject, loop) => {
  if (subject.text(loop.first) !== "for" || subject.hasDirective(loop) || !subject.isPlain(loop.head)) return;
  const clauses = clausesOf(subject, loop);
  if (clauses.length !== 3 || loop.body.kind === "declaration") return;
  const [setup, test, step] = clauses;
  // A Java label must stay on its loop for a `continue` to name it.
  const named = subject.java && subject.parent(loop)?.kind === "labelled";
  if (named && descendants(loop.body).some((node) => node.kind === "continue" && node.label)) return;
  if (!isEmpty(step) && (mayJumpOut(subject, loop.body, "continue") || !mayBeFollowed(subject, loop.body))) return;
  if (subject.someToken(loop.head, (text) => text === "break" || text === "continue")) return;

  return () => {
    const [outer, inner] = [subject.newLine(loop.first), subject.newLine(loop.first, 1)];
    const statements = (parts: readonly Span[], before: string, after: string): Piece[] =>
      parts.flatMap((part) => [before, subject.range(part), ";", after]);
    // Java has no comma operator.
    const setups = subject.java && loop.setup[0]?.kind === "expression" ? loop.setup : [setup];
    const steps = statements(subject.java ? loop.updates : [step], inner, "");
    const condition = isEmpty(test) ? (subject.language === "c" ? "1" : "true") : subject.range(test);
    const body = isEmpty(step)
      ? [" ", subject.range(loop.body)]
      : [" {", inner, subject.range(openBody(subject, loop.body)), ...steps, outer, "}"];
    const pieces = ["while (", condition, ")", ...body];
    if (isEmpty(setup)) return [subject.replace(loop, ...pieces)];
    return [subject.replace(loop, "{ ", ...statements(setups, "", outer), ...pieces, " }")];
  };
});

/** `while (C) B` becomes `for (; C; ) B`. */
export const whileToFor: Rule = ruleFor("while", (subject, { head, condition: test }) => {
  // C++ allows a declaration as a `for`'s condition too, but the grammar does not.
  if (test.kind === "declarator") return;
  const bracketed = subject.text(head.first + 1) === "(" && subject.text(head.last) === ")";
  if (subject.text(head.first) !== "while" || !bracketed || subject.hasDirective(head)) return;
  const condition = { first: head.first + 2, last: head.last - 1 };
  return () => [subject.replace(head, "for (; ", subject.range(condition), "; )")];
});

/** `do B while (C);` becomes `{ B while (C) B }`. Of nested ones only the innermost does, or the code would double at each level. */
export const doToWhile: Rule = ruleFor("do", (subject, loop) => {
  const { body, head } = loop;
  if (subject.text(head.first) !== "while" || subject.text(head.last) !== ";" || subject.hasDirective(loop)) return;
  if (!subject.isBraced(body) && (body.kind === "declaration" || !subject.isPlain(body))) return;
  if (mayJumpOut(subject, body, "break") || mayJumpOut(subject, body, "continue")) return;
  if (resistsCopying(subject, body) || holdsOuterCase(body) || descendants(body).some(({ kind }) => kind === "do"))
    return;
  if (subject.java) {
    if (subject.parent(loop)?.kind === "labelled" || subject.someToken(loop, (text) => text === "instanceof")) return;
    if (!mayBeFollowed(subject, body) || mayBeConstant(subject, loop.condition)) return;
  }
  const [copy, test] = [subject.range(body), subject.range({ first: head.first, last: head.last - 1 })];
  return () => [subject.replace(loop, "{ ", copy, subject.newLine(loop.first), test, " ", copy, " }")];
});
