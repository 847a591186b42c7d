/** Operators, by precedence. */
import { startsCast } from "./guesses.js";
import { parseDelete, parseNew } from "./parse-cpp.js";
import { parseTypeName } from "./parse-declarators.js";
import { completed, parseInitialiser, parseList } from "./parse-initialisers.js";
import { afterAngles, parseOperatorName } from "./parse-names.js";
import { parseArguments, parseMeasure, parsePrimary } from "./parse-primaries.js";
import type { Parser } from "./parser.js";
import type { Expression } from "./syntax.js";
import { ADDRESS, TYPES } from "./types.js";

const PRECEDENCE: ReadonlyMap<string, number> = new Map(
  ["||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<=>", "<< >>", "+ -", "* / %", ".* ->*"].flatMap(
    (operators, level) => operators.split(" ").map((operator): [string, number] => [operator, level + 1]),
  ),
);
const ASSIGNMENTS: ReadonlyMap<string, string> = new Map(
  ["", "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"].map((operator) => [`${operator}=`, operator]),
);

function noteChange(target: Expression, needsAddress: boolean): void {
  if (target.kind !== "name" || target.meaning?.kind !== "variable") return;
  const variable = target.meaning;
  if (variable.storage === "static" || variable.storage === "automatic") variable.isChanged = true;
  if (variable.storage === "automatic" && needsAddress) variable.isInMemory = true;
}

export function parseExpression(p: Parser): Expression {
  const { depth } = p;
  let left = parseAssignment(p);
  while (p.is(",")) {
    p.descend(1);
    left = { kind: "binary", at: p.next(), operator: ",", left, right: parseAssignment(p) };
  }
  p.depth = depth;
  return left;
}

export function parseAssignment(p: Parser): Expression {
  if (p.isCpp && p.is("throw")) {
    const at = p.next();
    return { kind: "throw", at, operand: /^[;):,]$/.test(p.text) ? undefined : parseAssignment(p) };
  }
  const left = parseConditional(p);
  const operator = ASSIGNMENTS.get(p.text);
  if (operator === undefined) return left;
  const depth = p.descend(1);
  const at = p.next();
  noteChange(left, false);
  const right = p.is("{") ? parseList(p) : parseAssignment(p);
  p.depth = depth;
  return { kind: "assign", at, operator, left, right };
}

export function parseConditional(p: Parser): Expression {
  const condition = parseBinary(p, 1);
  if (!p.is("?")) return condition;
  const depth = p.descend(2);
  const at = p.next();
  const ifTrue = p.is(":") ? undefined : parseExpression(p);
  p.expect(":");
  const ifFalse = p.isCpp ? parseAssignment(p) : parseConditional(p);
  p.depth = depth;
  return { kind: "conditional", at, condition, ifTrue, ifFalse };
}

function parseBinary(p: Parser, least: number): Expression {
  const { depth } = p;
  let left = parseUnary(p);
  for (;;) {
    const isShift = p.isCpp && p.token.isJoinedToNext === true;
    const operator = isShift ? ">>" : p.text;
    const precedence = PRECEDENCE.get(operator);
    if (precedence === undefined || precedence < least) break;
    p.descend(1);
    const at = p.next();
    if (isShift) p.next();
    left = { kind: "binary", at, operator, left, right: parseBinary(p, precedence + 1) };
  }
  p.depth = depth;
  return left;
}

function parseCast(p: Parser): Expression {
  const at = p.tokenAt(p.position - 1);
  const type = parseTypeName(p);
  p.expect(")");
  if (!p.is("{")) return { kind: "cast", at, type, operand: parseUnary(p) };
  return parsePostfix(p, { kind: "construct", at, type: completed(p, type), initialiser: parseInitialiser(p) });
}

export function parseUnary(p: Parser): Expression {
  const depth = p.descend();
  const expression = p.token.kind === "punctuation" || p.token.kind === "keyword" ? parsePrefixed(p) : undefined;
  const result = expression ?? parsePostfix(p, parsePrimary(p));
  p.depth = depth;
  return result;
}

function parsePrefixed(p: Parser): Expression | undefined {
  const at = p.token;
  const operator = p.text;
  switch (operator) {
    case "(": {
      p.next();
      if (startsCast(p)) return parseCast(p);
      p.moveTo(p.position - 1);
      return undefined;
    }
    case "*":
    case "!":
    case "~":
    case "-":
    case "+":
    case "&":
    case "++":
    case "--": {
      p.next();
      const operand = parseUnary(p);
      if (operator === "&" || operator.length === 2) noteChange(operand, operator === "&");
      return { kind: "unary", at, operator, operand };
    }
    case "&&":
      p.next();
      p.takenLabels.push(p.word());
      return { kind: "opaque", at, type: ADDRESS };
    case "sizeof":
    case "alignof":
    case "_Alignof":
    case "__alignof":
    case "__alignof__":
      return parseMeasure(p);
    case "__extension__":
      p.next();
      return parseUnary(p);
    case "__real__":
    case "__imag__":
    case "co_await":
    case "co_yield":
      p.next();
      return { kind: "call", at, callee: { kind: "opaque", at, type: ADDRESS }, arguments: [parseUnary(p)] };
    case "noexcept":
      p.moveTo(p.after(p.position + 1));
      return { kind: "opaque", at, type: TYPES.bool };
    case "::":
      if (p.peek() !== "new" && p.peek() !== "delete") return undefined;
      p.next();
      return parseUnary(p);
    case "new":
      return parseNew(p);
    case "delete":
      return parseDelete(p);
    default:
      return undefined;
  }
}

function parseMemberName(p: Parser): string {
  if (!p.isCpp) return p.word();
  p.accept("template");
  p.accept("::");
  for (;;) {
    const name = p.accept("operator") ? parseOperatorName(p).name : p.accept("~") ? `~${p.word()}` : p.word();
    const end = p.is("<") ? afterAngles(p, p.position) : -1;
    if (end > 0 && (p.textAt(end) === "(" || p.textAt(end) === "::")) p.moveTo(end);
    if (!p.accept("::")) return name;
  }
}

export function parsePostfix(p: Parser, first: Expression): Expression {
  let result = first;
  for (; ; p.descend(1)) {
    const at = p.token;
    switch (p.text) {
      case "(":
        result = { kind: "call", at: result.at, callee: result, arguments: parseArguments(p, result) };
        break;
      case "[": {
        p.next();
        result = {
          kind: "index",
          at,
          operator: "[]",
          left: result,
          right: p.is("{") ? parseList(p) : parseExpression(p),
        };
        p.expect("]");
        break;
      }
      case ".":
      case "->":
        if (p.next().text === ".") noteChange(result, true);
        result = { kind: "member", at, object: result, name: parseMemberName(p), isArrow: at.text === "->" };
        break;
      case "++":
      case "--":
        noteChange(result, false);
        result = { kind: "postfix", at, operator: p.next().text, operand: result };
        break;
      default:
        return result;
    }
  }
}
