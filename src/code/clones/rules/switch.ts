import type { Case, Expression, Statement, Switch } from "../../source/syntax.js";
import type { Piece } from "../edits.js";
import { completes, holdsOuterCase, mayJumpOut, resistsCopying } from "../flow.js";
import { type Rule, ruleFor } from "../rule.js";
import { descendants, type Subject } from "../subject.js";
import { isNumeric, typeOf } from "../value-types.js";

/** Each case that falls through copies all that follow it, so a long run of them grows as its square. */
const MAX_GROWTH = 4;

interface Section {
  readonly markers: Case[];
  readonly statements: Statement[];
}

/** A statement to copy, less the `break` that ends it, if it is a block that has one. */
interface Step {
  readonly statement: Statement;
  readonly exit?: Statement;
}

interface Arm {
  readonly markers: readonly Case[];
  readonly steps: readonly Step[];
}

function sectionsOf(statements: readonly Statement[]): Section[] | undefined {
  const sections: Section[] = [];
  for (const statement of statements) {
    const open = sections.at(-1);
    if (statement.kind !== "case") {
      if (!open) return undefined;
      open.statements.push(statement);
    } else if (open?.statements.length === 0) open.markers.push(statement);
    else sections.push({ markers: [statement], statements: [] });
  }
  return sections;
}

function isBreak(statement: Statement | undefined): boolean {
  return statement?.kind === "break" && statement.label === undefined;
}

/** What runs from a section until the switch is left. */
function stepsFrom(subject: Subject, sections: readonly Section[], start: number): Step[] | undefined {
  const steps: Step[] = [];
  for (let index = start; index < sections.length; index++) {
    const { markers, statements } = sections[index];
    for (const statement of statements) {
      if (isBreak(statement)) return steps;
      const last = subject.isBraced(statement) ? statement.body.at(-1) : undefined;
      const exit = isBreak(last) ? last : undefined;
      const parts = exit && statement.kind === "block" ? statement.body.slice(0, -1) : [statement];
      if (parts.some((part) => mayJumpOut(subject, part, "break") || holdsOuterCase(part))) return undefined;
      if (index > start && resistsCopying(subject, statement)) return undefined;
      steps.push({ statement, exit });
      if (exit || completes(subject, statement) === false) return steps;
    }
    if (markers[0].arrow) return steps;
    const end = steps.at(-1)?.statement;
    if (subject.java && end && index + 1 < sections.length && !completes(subject, end)) return undefined;
  }
  return steps;
}

/** Names that one section declares would be out of view in the others, and a label would have a new scope. */
function sharesScope(subject: Subject, sections: readonly Section[], end: number): boolean {
  return sections.some(({ statements }, index) =>
    statements.some((statement, at) => {
      if (statement.kind === "labelled" || (at > 0 && isBreak(statements[at - 1]))) return true;
      if (statement.kind === "block") return statement.last > statement.first && !subject.isBraced(statement);
      if (statement.kind !== "declaration") return false;
      const rest = { first: sections[index + 1]?.markers[0].first ?? end, last: end };
      return statement.expressions.some(
        (part) => part.kind !== "declarator" || subject.someToken(rest, (text) => text === part.variable.name),
      );
    }),
  );
}

/** How to compare the selector with the labels. Java's enum labels are bare names, which mean nothing outside a switch. */
function comparisonFor(
  subject: Subject,
  { selector }: Switch,
  values: readonly Expression[],
): "==" | "equals" | undefined {
  const type = typeOf(selector, subject.java);
  const allAre = (...types: string[]): boolean =>
    values.every((value) => value.kind === "literal" && types.includes(value.type));
  if (values.some((value) => descendants(value).some(({ kind }) => kind === "declarator" || kind === "list"))) return;
  if (subject.java) {
    if (values.some((value) => value.kind === "literal" && value.type === "null")) return;
    if (allAre("string") || type?.base === "String") return "equals";
    return allAre("number", "character") || isNumeric(type, true) ? "==" : undefined;
  }
  // A label is converted to the selector's type, but `==` would widen the selector.
  if (values.some((value) => subject.someToken(value, (text) => /^\d.*l/i.test(text)))) return;
  return subject.language === "c" || isNumeric(type, false) ? "==" : undefined;
}

function armPieces(subject: Subject, { steps }: Arm, indentOf: number): Piece[] {
  const copy = ({ statement, exit }: Step): Piece[] => {
    if (!exit) return [subject.range(statement)];
    return [subject.range({ first: statement.first, last: exit.first - 1 }), " }"];
  };
  const lines = steps.flatMap((step) => [subject.newLine(indentOf, 1), ...copy(step)]);
  return ["{", ...lines, subject.newLine(indentOf), "}"];
}

/** A `switch` becomes a chain of `if`s, with the default last. */
export const switchToIf: Rule = ruleFor("switch", (subject, node) => {
  const { head, body, selector } = node;
  if (node.setup || subject.parent(node)?.kind === "embedded" || !subject.isBraced(body)) return;
  if (subject.text(node.first) !== "switch" || subject.hasDirective(node) || !subject.isPlain(head)) return;
  if (selector.kind === "declarator" || subject.someToken(head, (text) => text === "{")) return;
  const sections = sectionsOf(body.body);
  if (!sections || sharesScope(subject, sections, body.last)) return;
  const markers = sections.flatMap((section) => section.markers);
  if (markers.some((marker) => !subject.isPlain(marker) || subject.someToken(marker, (text) => text === "..."))) return;
  // A mark of falling through is an error outside a switch.
  if (subject.someToken(body, (text, at) => /fall_?thr/i.test(text) || hidesLabel(subject, at))) return;
  const comparison = comparisonFor(
    subject,
    node,
    markers.flatMap((marker) => marker.values),
  );

  const arms: Arm[] = [];
  let room = MAX_GROWTH * (body.last - body.first);
  for (const [index, section] of sections.entries()) {
    const steps = stepsFrom(subject, sections, index);
    if (!steps) return;
    for (const { statement } of steps) room -= statement.last - statement.first + 1;
    if (room < 0) return;
    arms.push({ markers: section.markers, steps });
  }
  const otherwise = arms.find((arm) => arm.markers.some((marker) => marker.isDefault));
  const tested = arms.filter((arm) => arm !== otherwise);
  if (!comparison || tested.length === 0) return;

  return (random) => {
    const direct = selector.kind === "name" && selector.variable && !subject.file.volatiles.has(selector.text);
    const name = direct ? selector.text : subject.file.freshName(random);
    const value = subject.range({ first: head.first + 2, last: head.last - 1 });
    const pieces: Piece[] = ["{ "];
    if (!direct) {
      const type = subject.language === "c" ? ["__typeof__((", value, ") + 0)"] : [subject.java ? "var" : "auto"];
      pieces.push(...type, ` ${name} = (`, value, ");", subject.newLine(node.first));
    }
    tested.forEach((arm, index) => {
      // With no variable to stand for the switch, the first test does.
      const from = subject.tokens[direct && index === 0 ? node.first : arm.markers[0].first];
      pieces.push(index > 0 ? " else " : "", { text: "if (", from });
      arm.markers
        .flatMap((marker) => marker.values)
        .forEach((label, at) => {
          const [open, close] = label.first < label.last ? ["(", ")"] : ["", ""];
          const test = comparison === "equals" ? [".equals(", ")"] : [` == ${open}`, close];
          pieces.push(at > 0 ? " || " : "", name + test[0], subject.range(label), test[1]);
        });
      pieces.push(") ", ...armPieces(subject, arm, node.first));
    });
    if (otherwise) pieces.push(" else ", ...armPieces(subject, otherwise, node.first));
    return [subject.replace(node, ...pieces, " }")];
  };
});

/** A macro that writes a `case`, or one with no semicolon that may. */
function hidesLabel(subject: Subject, at: number): boolean {
  const { macros } = subject.file;
  const text = subject.text(at);
  if (macros.isDefined(text)) return macros.expansion(text).has("case") || macros.expansion(text).has("default");
  return macros.isMacro(text) && /CASE/.test(text) && /^[;{}:]$/.test(subject.text(at - 1));
}
