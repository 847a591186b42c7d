import { childrenOf } from "../source/children.js";
import type { Expression, Statement, Syntax } from "../source/syntax.js";
import { descendants, type Subject } from "./subject.js";

type LoopJump = "break" | "continue";

function encloses(subject: Subject, node: Syntax, jump: LoopJump): boolean {
  if (node.kind === "switch") return jump === "break";
  // A macro's header may as well be an `if`.
  return /^(?:while|do|for|foreach)$/.test(node.kind) && !subject.hasMacroHead(node);
}

/** A macro from a header that stands as a statement, and so could expand to anything. */
function isUnknownMacro(subject: Subject, node: Syntax): boolean {
  if (subject.java || node.kind !== "expression") return false;
  const [only] = node.expressions;
  const name = only.kind === "call" ? only.callee : only;
  if (name.kind !== "name" || name.text === "assert" || subject.file.macros.isDefined(name.text)) return false;
  return name === only || subject.file.macros.isMacro(name.text);
}

/** Whether the code holds one of the words, itself or in the macros that it uses. */
export function mentions(subject: Subject, node: Syntax, words: readonly string[]): boolean {
  const { macros } = subject.file;
  return subject.someToken(
    node,
    (text) =>
      words.includes(text) || (macros.isDefined(text) && words.some((word) => macros.expansion(text).has(word))),
  );
}

/** Whether a `break` or `continue` with no label may leave the statement, counting those that macros may hide. */
export function mayJumpOut(subject: Subject, node: Syntax, jump: LoopJump): boolean {
  if (node.kind === "break" || node.kind === "continue") return node.kind === jump && node.label === undefined;
  // A statement expression in a loop's head jumps to the loop around it.
  if (encloses(subject, node, jump) && "head" in node) return subject.someToken(node.head, (text) => text === jump);
  if (isUnknownMacro(subject, node)) return true;
  if (node.kind === "expression" || node.kind === "declaration" || node.kind === "return")
    return !subject.java && mentions(subject, node, [jump]);
  if (node.kind === "name") return subject.file.macros.isDefined(node.text) && mentions(subject, node, [jump]);
  return childrenOf(node).some((child) => mayJumpOut(subject, child, jump));
}

/** Whether a second copy of the statement would be an error, or have state of its own. */
export function resistsCopying(subject: Subject, statement: Statement): boolean {
  const { macros } = subject.file;
  if (
    mentions(subject, statement, ["static", "thread_local", "_Thread_local", "__COUNTER__", "asm", "__asm__", "class"])
  )
    return true;
  return descendants(statement).some(
    (node) =>
      node.kind === "labelled" ||
      node.kind === "class" ||
      isUnknownMacro(subject, node) ||
      (node.kind === "name" && macros.isDefined(node.text) && macros.expansion(node.text).has(":")),
  );
}

/** Whether the statement has a `case` that belongs to a `switch` around it, as in Duff's device. */
export function holdsOuterCase(node: Syntax): boolean {
  return node.kind === "case" || (node.kind !== "switch" && childrenOf(node).some(holdsOuterCase));
}

/** Whether Java might take a condition for a constant, which decides what it counts as unreachable. */
export function mayBeConstant(subject: Subject, condition: Expression): boolean {
  return !descendants(condition).some((node) => {
    if (node.kind !== "name") return /^(?:call|index|update|assignment|new|type)$/.test(node.kind) || isNull(node);
    if (!node.variable) return false;
    for (let at = node.variable.token; at > 0 && !/^[;{}]$/.test(subject.text(at)); at--) {
      if (subject.text(at) === "final") return node.variable.storage === "parameter";
    }
    return true;
  });
}

function isNull(node: Syntax): boolean {
  return node.kind === "literal" && node.type === "null";
}

/** Whether the statement can complete normally by Java's rules, or undefined where that is not plain to see. */
export function completes(subject: Subject, statement: Statement): boolean | undefined {
  switch (statement.kind) {
    case "block":
      return statement.body.length === 0 || completes(subject, statement.body[statement.body.length - 1]);
    case "expression":
    case "declaration":
    case "foreach":
    case "case":
      return true;
    case "return":
    case "throw":
    case "yield":
    case "break":
    case "continue":
    case "goto":
      return false;
    case "if": {
      if (!statement.alternative) return true;
      const arms = [completes(subject, statement.consequence), completes(subject, statement.alternative)];
      return arms.includes(true) || (arms.includes(undefined) ? undefined : false);
    }
    case "while":
    case "for":
      return (statement.condition && !mayBeConstant(subject, statement.condition)) || undefined;
    case "synchronized":
      return completes(subject, statement.body);
    case "try":
      if (statement.finalizer && completes(subject, statement.finalizer) !== true) return undefined;
      return [statement, ...statement.handlers].some(({ body }) => completes(subject, body)) || undefined;
    default:
      return undefined;
  }
}

/** Whether a statement may follow this one. Only Java rejects unreachable code. */
export function mayBeFollowed(subject: Subject, statement: Statement): boolean {
  return !subject.java || completes(subject, statement) === true;
}
