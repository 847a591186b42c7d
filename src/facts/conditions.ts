import { childrenOf } from "../code/source/children.js";
import type { Binary, Call, Expression } from "../code/source/syntax.js";
import { plainRuleOf } from "./calls.js";
import type { Cell } from "./cell.js";
import * as F from "./flags.js";
import type { Frame } from "./frame.js";
import { softened, targetsOf, watch } from "./memory.js";
import { evaluateHeld } from "./names.js";
import { isPlace, locate } from "./places.js";
import { merge, type State } from "./state.js";
import { Use } from "./uses.js";
import { validate } from "./validation.js";
import { exactly, NOTHING, type Value } from "./value.js";

/** The states in which a condition holds and fails. One is absent when that cannot happen. */
export type Outcomes = [State | undefined, State | undefined];

interface Side {
  readonly expression: Expression;
  readonly value: Value;
  readonly cell: Cell | undefined;
}

const TESTS: ReadonlySet<string> = new Set(["&&", "||", "==", "!=", "<", "<=", ">", ">="]);

export function isTest(operator: string): boolean {
  return TESTS.has(operator);
}

function swapped(outcomes: Outcomes): Outcomes {
  return [outcomes[1], outcomes[0]];
}

/** Evaluates a condition in the current state, which it uses up, and narrows what each outcome shows. */
export function branch(frame: Frame, condition: Expression): Outcomes {
  if (condition.kind === "unary" && condition.operator === "!") return swapped(branch(frame, condition.operand));
  if (condition.kind === "binary" && isTest(condition.operator)) return binary(frame, condition);
  if (condition.kind === "call" && condition.arguments.length > 0) {
    const meaning = plainRuleOf(frame, condition)?.value;
    if (meaning === "same") return branch(frame, condition.arguments[0]);
    if (meaning === "failed") return failureTest(frame, evaluateHeld(frame, condition.arguments[0]));
    if (meaning === "present") return zeroTest(frame, evaluateHeld(frame, condition.arguments[0]));
  }
  return zeroTest(frame, evaluateHeld(frame, condition));
}

function branchFrom(frame: Frame, state: State | undefined, condition: Expression): Outcomes {
  if (!state) return [undefined, undefined];
  frame.analysis.state = state;
  frame.analysis.hasStopped = false;
  return branch(frame, condition);
}

function binary(frame: Frame, { operator, left, right }: Binary): Outcomes {
  if (operator === "&&" || operator === "||") {
    const first = branch(frame, left);
    const second = branchFrom(frame, first[operator === "&&" ? 0 : 1], right);
    return operator === "&&" ? [second[0], merge(first[1], second[1])] : [merge(first[0], second[0]), second[1]];
  }
  const a = evaluateHeld(frame, left);
  const b = evaluateHeld(frame, right);
  if (frame.analysis.hasStopped) return [undefined, undefined];
  if (operator === "==" || operator === "!=")
    return operator === "==" ? equality(frame, a, b) : swapped(equality(frame, a, b));
  const smaller = operator[0] === "<" ? a : b;
  const larger = smaller === a ? b : a;
  const isStrict = operator.length === 1;
  if (!smaller.value.isExact) frame.note(Use.smaller, smaller.value);
  if (!larger.value.isExact) frame.note(Use.larger, larger.value);
  const { state } = frame.analysis;
  const other = state.fork();
  return [order(frame, state, smaller, larger, isStrict), order(frame, other, larger, smaller, !isStrict)];
}

function narrow(frame: Frame, state: State, cell: Cell | undefined, value: Value): void {
  if (!cell || cell.size) return;
  const isKept = cell.storage !== "outside" || watch(frame, cell);
  state.set(cell, isKept ? value : softened(frame, value));
}

/** Gives the states in which a value is not zero, and in which it is. `isWritten` means that the test names zero. */
function zeroTest(frame: Frame, { expression, value, cell }: Side, isWritten: boolean = true): Outcomes {
  const { state, hasStopped } = frame.analysis;
  if (hasStopped) return [undefined, undefined];
  const { flags } = value;
  const isPointer = value.targets !== undefined || value.text !== undefined;
  const canBeZero = isPointer
    ? (flags & (F.ZERO | F.MAY_FAIL | F.NO_ZERO_TEST | F.AGGREGATE)) !== 0
    : value.low <= 0 && value.high >= 0;
  const canBeOther = isPointer || value.low !== 0 || value.high !== 0;
  if (!value.isExact) frame.note(Use.zeroTest, value);
  if (
    flags & F.FOLLOWED &&
    !(flags & (F.NO_ZERO_TEST | F.ZERO | F.LOOPED)) &&
    value.trail?.verb === "followed" &&
    frame.depth === 0 &&
    isWritten
  ) {
    frame.warn("late-null-test", "possible", frame.spell(expression), [value.trail]);
  }
  const outcomes: Outcomes = [
    canBeOther ? state : undefined,
    canBeZero ? (canBeOther ? state.fork() : state) : undefined,
  ];
  if (outcomes[0] && cell && !value.isExact) {
    const other = value.withFlags(0, F.ZERO | F.MAY_FAIL | F.NO_ZERO_TEST | F.FOLLOWED).copy();
    if (!isPointer && other.low === 0 && !(flags & F.FRACTIONAL)) other.low = 1;
    narrow(frame, outcomes[0], cell, other);
  }
  if (outcomes[1] && !value.isExact) {
    forgetBlocks(outcomes[1], value);
    const zero = exactly(0)
      .withFlags(flags & (F.ORIGINS | F.LOOPED), F.CONSTANT)
      .copy();
    zero.form = value.form;
    zero.trail = flags & F.ZERO && value.trail ? value.trail : cell && frame.event("found null", cell.name);
    narrow(frame, outcomes[1], cell, zero);
  }
  if (expression.kind === "call") validate(frame, expression, outcomes);
  return outcomes;
}

/** Where a pointer is null, the blocks that it would have pointed to were never made. */
function forgetBlocks(state: State, { targets }: Value): void {
  for (const block of targets ?? []) if (block.storage === "heap") state.set(block, NOTHING);
}

/** A test, such as `IS_ERR`, that holds when a call has failed. */
function failureTest(frame: Frame, { value, cell }: Side): Outcomes {
  const { state } = frame.analysis;
  const failed = state.fork();
  forgetBlocks(failed, value);
  narrow(frame, state, cell, value.withFlags(F.NONZERO, F.ZERO | F.MAY_FAIL | F.NO_ZERO_TEST));
  return [failed, state];
}

function areComparable(a: Value, b: Value): boolean {
  return !a.targets && !b.targets && a.unit === b.unit && a.text === undefined && b.text === undefined;
}

function equality(frame: Frame, a: Side, b: Side): Outcomes {
  if (b.value.isExact && b.value.low === 0) return swapped(zeroTest(frame, a, b.expression.kind === "literal"));
  if (a.value.isExact && a.value.low === 0) return swapped(zeroTest(frame, b, a.expression.kind === "literal"));
  const { state } = frame.analysis;
  const varying = a.value.isExact ? b : a;
  const x = varying.value;
  const y = varying === a ? b.value : a.value;
  if (areComparable(x, y)) {
    if (x.high < y.low || y.high < x.low) return [undefined, state];
    if (x.isExact && y.isExact) return [state, undefined];
  }
  const unequal = state.fork();
  if (!varying.cell || x.targets || x.text !== undefined) return [state, unequal];
  const same = x.withFlags(0, F.UNTESTED & ~y.flags).copy();
  if (y.isExact && !y.unit) {
    same.low = same.high = y.low;
    same.flags = (same.flags & ~F.ZERO) | F.NONZERO;
    same.trail = x.danger ? x.trail : undefined;
    const rest = x.copy();
    if (rest.low === y.low) rest.low++;
    else if (rest.high === y.low) rest.high--;
    if (rest.low !== x.low || rest.high !== x.high) narrow(frame, unequal, varying.cell, rest);
  }
  narrow(frame, state, varying.cell, same);
  // A counter that runs until it equals something is bounded by it.
  if (x.flags & F.LOOPED && !y.isExact) narrow(frame, unequal, varying.cell, x.withFlags(0, F.NO_UPPER | F.NO_LOWER));
  return [state, unequal];
}

/** Narrows a state to where `smaller` is below `larger`, or equal to it unless `isStrict`. */
function order(frame: Frame, state: State, smaller: Side, larger: Side, isStrict: boolean): State | undefined {
  const a = smaller.value;
  const b = larger.value;
  const isMeasured = areComparable(a, b);
  if (isMeasured && (isStrict ? a.low >= b.high : a.low > b.high)) return undefined;
  const gap = isStrict && !((a.flags | b.flags) & F.FRACTIONAL) ? 1 : 0;
  frame.analysis.state = state;

  if (!a.isExact && !a.targets) {
    const below = a.withFlags(0, F.NO_UPPER | F.COMPUTED).copy();
    // The range of a type is no bound that the code has set.
    const own = a.flags & F.NO_UPPER ? Infinity : a.high;
    below.high = Math.min(own, isMeasured ? b.high - gap : Infinity);
    const bound = b.form ?? b.limit;
    below.limit = bound && { symbol: bound.symbol, scale: bound.scale, shift: bound.shift - gap };
    if (a.flags & F.LOOPED && a.flags & F.NO_UPPER && b.flags & F.NO_UPPER) {
      // A counter is only as bounded, and as trusted, as what it counts up to.
      below.flags |= F.NO_UPPER | (b.flags & F.ORIGINS);
      [below.danger, below.trail] = [below.danger | b.danger, b.trail];
    } else if (a.flags & F.LOOPED && b.trail && !a.danger) below.trail = b.trail;
    else if (a.danger) below.trail = frame.event("tested", frame.spell(smaller.expression), a.trail);
    if (below.high < 0) below.flags &= ~F.ZERO;
    restrict(frame, state, smaller, below, F.NO_UPPER);
  }
  if (!b.isExact && !b.targets) {
    const above = b.withFlags(0, F.NO_LOWER).copy();
    above.low = Math.max(b.flags & F.NO_LOWER && b.low < 0 ? -Infinity : b.low, isMeasured ? a.low + gap : -Infinity);
    if (above.low > 0 || (isStrict && above.low === 0) || !a.isExact) above.flags &= ~(F.ZERO | F.NO_ZERO_TEST);
    if (b.danger && b.flags & F.NO_UPPER) above.trail = frame.event("tested", frame.spell(larger.expression), b.trail);
    restrict(frame, state, larger, above, F.NO_LOWER);
  }
  return state;
}

/** Gives a tested value its narrower self. `test` is the flag that the test has cleared. */
function restrict(frame: Frame, state: State, { expression, value, cell }: Side, narrower: Value, test: number): void {
  const measured = value.form?.symbol.lengthOf;
  if (measured && value.form && test === F.NO_UPPER && value.form.scale === 1) {
    const content = state.get(measured).withFlags(0, F.NO_UPPER).copy();
    content.high = narrower.high - value.form.shift;
    state.set(measured, content);
  }
  const bare = expression.kind === "cast" ? expression.operand : expression;
  if (cell) narrow(frame, state, cell, narrower);
  else if (bare.kind === "call") boundMagnitude(frame, state, bare, narrower, test);
  else markTested(frame, state, bare, test);
}

/** A test of `abs(x)` is a test of `x`. */
function boundMagnitude(frame: Frame, state: State, call: Call, narrower: Value, test: number): void {
  let [operand] = call.arguments;
  if (operand?.kind === "cast") operand = operand.operand;
  if (!operand || !isPlace(operand) || plainRuleOf(frame, call)?.value !== "abs") return;
  const cell = locate(frame, operand, { mode: "address", whole: operand });
  const value = state.get(cell).copy();
  if (test === F.NO_LOWER) value.flags &= narrower.flags | ~(F.ZERO | F.NO_ZERO_TEST);
  else {
    [value.low, value.high] = [Math.max(value.low, -narrower.high), Math.min(value.high, narrower.high)];
    value.flags &= ~(F.NO_UPPER | F.NO_LOWER);
  }
  narrow(frame, state, cell, value);
}

/** The parts of a sum count as tested when the sum is. So does what is taken from a limit, as in `a < MAX - b`. */
function markTested(frame: Frame, state: State, expression: Expression, test: number): void {
  if (expression.kind === "binary") {
    const isInverse = expression.operator === "-" || expression.operator === "/";
    markTested(frame, state, expression.left, test);
    markTested(frame, state, expression.right, isInverse ? test ^ (F.NO_UPPER | F.NO_LOWER) : test);
  } else if (expression.kind === "cast") markTested(frame, state, expression.operand, test);
  else if (isPlainPlace(expression)) {
    const cell = locate(frame, expression, { mode: "address", whole: expression });
    const value = state.get(cell);
    if (value.isExact || targetsOf(value).length > 0 || !(value.flags & F.SET)) return;
    const tested = value.withFlags(0, test).copy();
    if (test === F.NO_UPPER) tested.high = Infinity;
    narrow(frame, state, cell, tested);
  }
}

/** A variable or a field of one, which can be located again with no effect. */
function isPlainPlace(expression: Expression): boolean {
  return (
    expression.kind === "name" ||
    (expression.kind === "member" && childrenOf(expression).every((part) => isPlainPlace(part as Expression)))
  );
}
