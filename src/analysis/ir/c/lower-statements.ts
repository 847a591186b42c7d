/** Statements become blocks and jumps. */

import { INT, type Operand, type Site, type SwitchCase } from "../instructions.js";
import type { Builder, Target } from "./builder.js";
import { bind, callLibrary, callUnknown, plainArgument } from "./emit-calls.js";
import { evaluate } from "./evaluate.js";
import { copy, keptAs } from "./lower-assignments.js";
import { havoc } from "./lower-calls.js";
import { branchAt, branchOn } from "./lower-conditions.js";
import { lowerDeclaration } from "./lower-declarations.js";
import { discard, lower, lowerFullExpression } from "./lower-expressions.js";
import { initialiseWith, lowerConstruction } from "./lower-initialisers.js";
import { destroyTemporaries, release } from "./lower-objects.js";
import { lowerRangeLoop } from "./lower-ranges.js";
import { comparison, numberIn } from "./operands.js";
import { isSameClass } from "./overloads.js";
import type { BlockStatement, Expression, Loop, Statement, Try } from "./syntax.js";
import { isAggregate, promoted, scalarOf, type Type, VOID } from "./types.js";
import { asReference, convert, inMemory, NOTHING, read, rvalue, temporary, type Value, write } from "./values.js";

const RESULT: Operand = { op: "result" };

export function here(b: Builder, block: number): Target {
  return { block, cleanup: b.cleanup };
}

export function leaveTo(
  b: Builder,
  target: Target | undefined,
  site: Site,
  keyword?: "goto" | "break" | "continue",
): void {
  if (!target) return;
  b.unwind(target.cleanup, site);
  b.exit({ op: "jump", site, to: target.block, keyword });
}

/** Runs the cleanups of what `lowerInner` declares. */
export function inScope(b: Builder, end: Site, lowerInner: () => void): void {
  const outer = b.cleanup;
  const declared = b.skippable.length + b.beforeLabel.length;
  lowerInner();
  // Only those from before the scope still wait, and none if it had a label.
  b.beforeLabel.length = Math.max(0, declared - b.skippable.length);
  b.unwind(outer, end);
  b.cleanup = outer;
}

export function lowerStatementExpression(b: Builder, { statements, end }: BlockStatement): Value {
  let result = NOTHING;
  inScope(b, end, () => {
    const last = statements.at(-1);
    for (const statement of statements)
      if (statement !== last || last.kind !== "expression") lowerStatement(b, statement);
    if (last?.kind !== "expression") return;
    result = rvalue(b, last.expression);
    if (!isAggregate(result.type)) return;
    const kept = temporary(b, result.type, "unknown", end);
    copy(b, kept, result, end);
    result = kept;
  });
  return result;
}

export function withLoopTargets(
  b: Builder,
  breakTo: Target,
  continueTo: Target | undefined,
  lowerBody: () => void,
): void {
  const outer = [b.breakTo, b.continueTo];
  b.breakTo = breakTo;
  b.continueTo = continueTo;
  lowerBody();
  [b.breakTo, b.continueTo] = outer;
}

function lowerLoop(b: Builder, { before, condition, step, body, testsFirst, at }: Loop): void {
  const [head, start, next, done, end] = [b.newBlock(), b.newBlock(), b.newBlock(), b.newBlock(), b.newBlock()];
  const outer = b.cleanup;
  const breakTo = here(b, end);
  const continueTo = here(b, next);
  const test = (): void => {
    b.start(head, at);
    if (before) lowerStatement(b, before);
    if (condition) branchOn(b, condition, start, b.cleanup === outer ? end : done, true);
    else b.jump(start, at);
  };
  if (testsFirst) test();
  const tested = b.cleanup;
  b.start(start, at);
  withLoopTargets(b, breakTo, continueTo, () => lowerStatement(b, body));
  b.unwind(outer, at);
  b.start(next, at);
  if (step) lowerFullExpression(b, step);
  if (testsFirst) b.jump(head, at);
  else test();
  b.start(done, at);
  b.cleanup = tested;
  b.unwind(outer, at);
  b.cleanup = outer;
  b.start(end, at);
}

function lowerSwitch(b: Builder, selector: Expression, body: Statement, site: Site): void {
  const alive = b.temporaries.length;
  const lowered = rvalue(b, selector);
  const type = promoted(lowered.type);
  const value = convert(b, lowered, type, site);
  destroyTemporaries(b, alive, site);
  const head = b.suspend();
  const end = b.newBlock();
  const outer = b.cases;
  const labels: NonNullable<Builder["cases"]> = [];
  b.cases = labels;
  withLoopTargets(b, here(b, end), b.continueTo, () => lowerStatement(b, body));
  b.cases = outer;
  b.jump(end, site);
  b.resume(head);
  const fallback = labels.find(({ least }) => !least);
  const cases: SwitchCase[] = [];
  for (const label of labels) {
    if (!label.least) continue;
    const first = evaluate(label.least, b.unit, type) ?? rvalue(b, label.least).operand;
    const last = label.most ? evaluate(label.most, b.unit, type) : first;
    if (first.op === "number" && last?.op === "number")
      cases.push({ least: first.value, most: last.value, to: label.to });
    else {
      // A label that is not in sight is tested by a branch.
      const next = b.newBlock();
      b.branch(
        comparison("==", value, label.most ? { op: "unknown", type: INT } : first, scalarOf(type)),
        label.to,
        next,
        label.least.at,
      );
      b.start(next, site);
    }
  }
  const otherwise = fallback?.to ?? end;
  const known = numberIn(value);
  if (known === undefined) b.exit({ op: "switch", site, value, cases, otherwise, hasDefault: fallback !== undefined });
  else b.jump(cases.find(({ least, most }) => least <= known && known <= most)?.to ?? otherwise, site);
  b.start(end, site);
}

/** Builds a returned object. A local of the same class is moved there, and then tells which local it was. */
function buildResult(b: Builder, type: Type, expression: Expression): number | undefined {
  const { at } = expression;
  const result = inMemory(RESULT, type);
  const value = lower(b, expression, { address: RESULT, type });
  const local = value.operand.op === "local" && value.variable ? value.operand.local : undefined;
  if (local === undefined || type.kind !== "record" || !isSameClass(value.type, type)) {
    initialiseWith(b, result, local === undefined ? value : { ...value, isRvalue: true }, at);
    return undefined;
  }
  copy(b, result, value, at);
  return b.isCpp ? local : undefined;
}

function lowerReturn(b: Builder, expression: Expression | undefined, site: Site): void {
  const { returns } = b;
  const alive = b.temporaries.length;
  let value: Operand | undefined;
  let spared: number | undefined;
  if (expression && returns.kind === "void") discard(b, expression);
  else if (expression && isAggregate(returns)) spared = buildResult(b, returns, expression);
  else if (expression) {
    const result =
      expression.kind === "list" ? lowerConstruction(b, returns, expression, site, undefined) : lower(b, expression);
    if (returns.kind === "reference") value = bind(b, asReference(result), returns.to, site);
    else if (returns.kind === "unknown" && result.type.kind !== "array" && isAggregate(result.type)) {
      value = callUnknown(b, [plainArgument(b, result, site)], returns, site).operand;
    } else value = keptAs(b, result, returns, expression.at);
  }
  destroyTemporaries(b, alive, site);
  b.leaveFunction(site, spared);
  b.exit({ op: "return", site, value });
}

export function lowerThrow(b: Builder, thrown: Expression | undefined, site: Site): Value {
  const alive = b.temporaries.length;
  const value = thrown && read(b, lower(b, thrown), thrown.at);
  // The thrown object outlives the statement.
  if (value) release(b, value);
  if (value && (value.type.kind === "pointer" || value.type.kind === "record"))
    callUnknown(b, [plainArgument(b, value, site)], VOID, site);
  destroyTemporaries(b, alive, site);
  if (b.catchAt) leaveTo(b, b.catchAt, site);
  else {
    b.leaveFunction(site);
    b.exit({ op: "throw", site });
  }
  return NOTHING;
}

/** Goes to `block` or on, for a reason that is not in sight. */
function branchBlindly(b: Builder, block: number, site: Site): void {
  const next = b.newBlock();
  b.branch({ op: "unknown", type: INT }, block, next, site);
  b.start(next, site);
}

function setsConstant(statement: Statement): boolean {
  const expression = statement.kind === "expression" ? statement.expression : undefined;
  return expression?.kind === "assign" && expression.left.kind === "name" && expression.right.kind === "literal";
}

function lowerTry(b: Builder, { body, handlers, at }: Try): void {
  const [caught, end] = [b.newBlock(), b.newBlock()];
  const outer = b.catchAt;
  b.catchAt = here(b, caught);
  const statements = body.kind === "block" ? body.statements : [];
  const safe = Math.max(
    0,
    statements.findIndex((statement) => !setsConstant(statement)),
  );
  for (const statement of statements.slice(0, safe)) lowerStatement(b, statement);
  // A call may throw before the body has done anything else, but never after it has done everything.
  branchBlindly(b, caught, at);
  lowerStatement(b, body.kind === "block" ? { ...body, statements: statements.slice(safe) } : body);
  b.catchAt = outer;
  b.jump(end, at);
  b.start(caught, at);
  for (const handler of handlers) {
    const next = b.newBlock();
    if (handler !== handlers.at(-1)) branchBlindly(b, next, handler.at);
    lowerStatement(b, handler);
    b.jump(end, handler.at);
    b.start(next, handler.at);
  }
  b.start(end, at);
}

/** A label that no source can spell. */
const DISPATCH = "*";

/** The jump is made when every label is known. */
function lowerGoto(b: Builder, label: string, site: Site): void {
  b.gotos.push({ from: here(b, b.suspend()), label, site });
}

/** All of a function's go through the first, since an interpreter has as many of them as it has labels. */
function lowerComputedGoto(b: Builder, site: Site): void {
  if (b.labels.has(DISPATCH)) {
    lowerGoto(b, DISPATCH, site);
    return;
  }
  lowerStatement(b, { kind: "label", label: DISPATCH, at: site });
  const head = b.suspend();
  const cases = [...new Set(b.takenLabels)].map((label, at): SwitchCase => {
    const to = b.newBlock();
    b.start(to, site);
    lowerGoto(b, label, site);
    return { least: at, most: at, to };
  });
  const otherwise = b.newBlock();
  b.resume(head);
  b.exit({ op: "switch", value: { op: "unknown", type: INT }, cases, otherwise, hasDefault: true, site });
  b.start(otherwise, site);
  callLibrary(b, "__builtin_unreachable", [], VOID, site);
}

function lowerAssembly(b: Builder, outputs: readonly Expression[], inputs: readonly Expression[], site: Site): void {
  const targets = outputs.map((output) => lower(b, output));
  const passed = inputs.map((input) => plainArgument(b, lower(b, input), site));
  if (passed.some(({ value, type }) => type.kind === "pointer" && value.op !== "string"))
    callUnknown(b, passed, VOID, site);
  for (const target of targets) {
    if (isAggregate(target.type))
      callUnknown(b, [{ ...plainArgument(b, target, site), isReadOnly: false }], VOID, site);
    else write(b, target, { op: "unknown", type: scalarOf(target.type) }, site);
  }
}

export function lowerStatement(b: Builder, statement: Statement): void {
  const { at } = statement;
  switch (statement.kind) {
    case "expression":
      lowerFullExpression(b, statement.expression);
      break;
    case "declaration":
      lowerDeclaration(b, statement);
      break;
    case "sequence":
      for (const inner of statement.statements) lowerStatement(b, inner);
      break;
    case "block": {
      const outer = b.cleanup;
      for (const inner of statement.statements) lowerStatement(b, inner);
      b.unwind(outer, statement.end);
      b.cleanup = outer;
      break;
    }
    case "if": {
      const yes = b.newBlock();
      const end = b.newBlock();
      const no = statement.ifFalse ? b.newBlock() : end;
      const { cleanup } = b;
      branchAt(b, statement.at, statement.condition, yes, no);
      for (const arm of statement.ifFalse ? [statement.ifTrue, statement.ifFalse] : [statement.ifTrue]) {
        b.start(arm === statement.ifTrue ? yes : no, at);
        lowerStatement(b, arm);
        b.unwind(cleanup, at);
        b.cleanup = cleanup;
        b.jump(end, at);
      }
      b.start(end, at);
      break;
    }
    case "loop":
      lowerLoop(b, statement);
      break;
    case "range":
      lowerRangeLoop(b, statement);
      break;
    case "switch":
      lowerSwitch(b, statement.value, statement.body, at);
      break;
    case "case":
    case "label": {
      const block = b.newBlock();
      b.start(block, at);
      if (statement.kind === "case") b.cases?.push({ least: statement.least, most: statement.most, to: block });
      else {
        b.skippable.push(...b.beforeLabel.splice(0));
        const label = { target: here(b, block), gotosBefore: b.gotos.length };
        b.labels.set(statement.label, [...(b.labels.get(statement.label) ?? []), label]);
      }
      break;
    }
    case "goto":
      lowerGoto(b, statement.label, at);
      break;
    case "computed goto":
      rvalue(b, statement.target);
      lowerComputedGoto(b, at);
      break;
    case "break":
    case "continue":
      leaveTo(b, statement.kind === "break" ? b.breakTo : b.continueTo, at, statement.kind);
      break;
    case "return":
      lowerReturn(b, statement.value, at);
      break;
    case "try":
      lowerTry(b, statement);
      break;
    case "asm":
      lowerAssembly(b, statement.outputs, statement.inputs, at);
      break;
    case "unknown":
      havoc(b, statement.variables, at);
      break;
  }
}
