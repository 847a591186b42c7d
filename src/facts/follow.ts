import type { SourceFunction } from "../code/source/syntax.js";
import { convert } from "./arithmetic.js";
import { type Argument, checkSet, type Invocation } from "./calls.js";
import { Cell } from "./cell.js";
import * as F from "./flags.js";
import { Frame } from "./frame.js";
import { dangerBits } from "./library.js";
import { softened, store, targetsOf } from "./memory.js";
import { expand } from "./names.js";
import { finishObjects } from "./objects.js";
import { Run } from "./run.js";
import type { State } from "./state.js";
import type { Callee, FoundMacro } from "./surroundings.js";
import { isIndirect } from "./types.js";
import { Use } from "./uses.js";
import { derived, NOTHING, unknown, type Value } from "./value.js";

/**
 * A call is followed by running the callee on the caller's own state, which is exact for that call. That costs too
 * much to do always, so it is done when the call passes something suspect, or the callee is notable for what it gives.
 */

const DEEPEST_CALL = 6;
const DEEPEST_NOTABLE_CALL = 2;
const LONGEST_MACRO = 80;
const SUSPECT_CONTENT = F.FREED | F.OWNED | F.UNTERMINATED | F.UNSAFE;

/** How much a value calls for a look at what is done with it, as the most tokens of a callee that are worth running. */
const [NO_CONCERN, MILD, GRAVE] = [0, 260, 2000];

function concernOf(frame: Frame, value: Value, depth: number = 0): number {
  if (value.danger) return GRAVE;
  if (value.flags & F.UNSET && depth === 0) return MILD;
  if (value.isExact)
    return value.trail && value.trail.verb !== "found null" && !(value.flags & F.LOOPED) ? MILD : NO_CONCERN;
  let concern = NO_CONCERN;
  if (depth < 3) for (const target of targetsOf(value)) concern = Math.max(concern, concernIn(frame, target, depth));
  return concern;
}

function concernIn(frame: Frame, cell: Cell, depth: number): number {
  const { state } = frame.analysis;
  const content = state.get(cell);
  if (content.danger) return GRAVE;
  let concern =
    content.flags & SUSPECT_CONTENT || (cell.size?.isExact && cell.storage !== "outside") ? MILD : NO_CONCERN;
  if (cell.storage === "outside") return concern;
  for (const part of [cell, ...(cell.children?.values() ?? [])]) {
    concern = Math.max(concern, concernOf(frame, state.written(part) ?? NOTHING, depth + 1));
  }
  return concern;
}

function concernOfCall(frame: Frame, { values, receiver }: Invocation, self: Cell): number {
  const { state, watched, world } = frame.analysis;
  let concern = receiver ? concernOf(frame, receiver) : NO_CONCERN;
  for (const { value } of values) {
    const namesAlgorithm = frame.isJava && value.text !== undefined && isAlgorithm(frame, value.text);
    concern = Math.max(concern, namesAlgorithm ? GRAVE : concernOf(frame, value));
  }
  // A callee also gets input from globals and fields, above all when it takes no arguments.
  for (const cell of watched) {
    const value = cell.parent === world || cell.parent === self ? state.get(cell) : NOTHING;
    if (value.danger || values.length === 0) concern = Math.max(concern, concernOf(frame, value));
  }
  return concern;
}

function isAlgorithm({ analysis }: Frame, text: string): boolean {
  return text.length < 32 && (analysis.library.isWeak("cipher", text) || analysis.library.isWeak("hash", text));
}

function isRunning(frame: Frame | undefined, source: SourceFunction): boolean {
  return frame !== undefined && (frame.source === source || isRunning(frame.caller, source));
}

/** The call's result, or undefined if it is not followed. `isFinal` says that no subclass's method could run instead. */
export function follow(
  frame: Frame,
  call: Invocation,
  name: string,
  owners: readonly string[],
  self: Cell,
  isFinal: boolean,
  isMethod: boolean = false,
): Value | undefined {
  const { analysis } = frame;
  if (analysis.fuel <= 0 || frame.depth >= DEEPEST_CALL) return undefined;
  const longest = concernOfCall(frame, call, self);
  // In Java, input comes back through any chain of getters.
  const canGive = frame.isJava
    ? call.isUsed
    : frame.depth < DEEPEST_NOTABLE_CALL && (call.isUsed || call.values.length > 0);
  if (longest === NO_CONCERN && !canGive) return undefined;
  const callee = analysis.surroundings.callee(
    { name, owners, arity: call.values.length, isMethod, longest },
    frame.unit,
    analysis.read,
  );
  if (!callee || isRunning(frame, callee.source)) return undefined;
  const result = sanitisedByName(frame, call, enter(frame, call, callee, self));
  return isFinal || callee.isFinal ? result : softened(frame, result);
}

/** A helper that is named like a sanitiser is believed, unless it gives back just what it was given. */
function sanitisedByName(frame: Frame, { name, values }: Invocation, result: Value): Value {
  const dangers = frame.isJava && result.danger ? frame.analysis.library.anyMethod(name)?.sanitises : undefined;
  if (!dangers) return result;
  const isUnchanged = values.some(({ value }) => value.form !== undefined && value.form.symbol === result.form?.symbol);
  return isUnchanged ? result : derived(result, ~dangerBits(dangers));
}

function enter(frame: Frame, call: Invocation, { source, unit, schedule }: Callee, self: Cell): Value {
  const { analysis } = frame;
  const inner = new Frame(analysis, source, unit, self, frame);
  for (const [at, { variable }] of source.parameters.entries()) {
    const argument: Argument | undefined = call.values[at];
    const { value, cell } = argument ?? { value: unknown(F.CONSTANT), cell: undefined };
    const referred = value.flags & F.AGGREGATE ? value.targets?.[0] : cell;
    if (variable.type.reference && referred) {
      inner.cells.set(variable, referred);
      continue;
    }
    if (argument) checkSet(frame, argument, true);
    const passed = value.flags & F.UNSET ? unknown(F.RESULT) : convert(frame, value, variable.type);
    const isTraced =
      passed.danger || (passed.isExact && (passed.trail || (isIndirect(variable.type) && passed.low === 0)));
    store(
      inner,
      inner.cellOf(variable),
      isTraced ? passed.withTrail(frame.event("passed", source.name, passed.trail)) : passed,
    );
  }
  const before = analysis.state;
  const exit = new Run(inner, schedule).from(before.fork());
  analysis.state = exit ?? before;
  analysis.hasStopped = !exit && source.parse === "full";
  if (exit) finishObjects(inner);
  const { result } = inner;
  if (result === NOTHING) return unknown(F.RESULT);
  if (!result.isExact) assumeChecked(analysis.state, before);
  if (result.danger) frame.note(Use.followedCall, result);
  if (result.danger || result.flags & F.MAY_FAIL)
    return result.withTrail(frame.event("returned", source.name, result.trail));
  // A null that the callee returns on some of its paths is its way to report failure.
  return result.flags & F.NONZERO && result.flags & F.ZERO
    ? result.withFlags(F.RESULT | F.NO_ZERO_TEST, F.ZERO)
    : result;
}

/** What a callee leaves undone on some paths goes with its result, which the caller is taken to check. */
function assumeChecked(state: State, before: State): void {
  for (const cell of state.differences(before)) {
    const value = state.get(cell);
    const { flags } = value;
    const doubtful =
      (flags & F.SET ? F.UNSET : 0) | (flags & F.LIVE ? F.FREED : 0) | (flags & F.NONZERO ? F.ZERO | F.MAY_FAIL : 0);
    const dropped = flags & (doubtful | (flags & F.HANDED_ON ? F.OWNED : 0));
    if (dropped) state.set(cell, value.withFlags(dropped & (F.ZERO | F.MAY_FAIL) ? F.NO_ZERO_TEST : 0, dropped));
  }
}

/** The value of a macro with parameters, if it is an expression and worth following. */
export function expandMacro(
  frame: Frame,
  call: Invocation,
  { macros, unit, isNotable }: FoundMacro,
): Value | undefined {
  const [{ parameters, body }] = macros;
  if (macros.length > 1 || parameters?.length !== call.values.length || body.length > LONGEST_MACRO) return undefined;
  if (
    body.some((word) => word === ";" || word === "#") ||
    !(isNotable || concernOfCall(frame, call, frame.self) > NO_CONCERN)
  )
    return undefined;
  const cells = call.values.map(({ value, cell }) => {
    const own = cell ?? new Cell("frame", "");
    if (!cell) frame.analysis.state.set(own, value);
    return own;
  });
  return expand(frame, unit, body, "", { names: parameters, cells });
}
