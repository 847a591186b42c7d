import type { Call } from "../ir/instructions.js";
import { isNamedAsRelease } from "../library/releasers.js";
import type { Row } from "../library/rows.js";
import { apply } from "./apply.js";
import { assume, isComparison } from "./assume.js";
import { mayKeepConstant } from "./collections.js";
import { noteRead, noteReadCount } from "./decoding.js";
import { agreementOf, enactAgreement, isGiven, selected, selectorOf } from "./dispatch.js";
import { evaluate, spell } from "./evaluate.js";
import { hasVariableIndex } from "./execute.js";
import { callLibrary } from "./library-calls.js";
import { backingOf, havoc, havocGlobals, overwrite, regionOf } from "./memory.js";
import { escapeValue, escapeWithin, lend, reachedBy } from "./ownership.js";
import { disown, presumeProducts, presumeRelease } from "./presumed.js";
import { ANY } from "./ranges.js";
import { dropReference } from "./references.js";
import type { Run } from "./run.js";
import { type Loan, rangeWith, type State } from "./state.js";
import { atomsOf, rootOf, type Term } from "./terms.js";
import { validate } from "./validators.js";

/** A call on one path. */
export interface Invocation {
  readonly run: Run;
  readonly call: Call;
  readonly name: string;
  readonly values: readonly Term[];
  /** Where a struct or class result is built. */
  readonly into: Term | undefined;
  /** Terms with greater ids were made by this call. */
  readonly firstNewTerm: number;
  /** Neither a body nor a row says what it does. */
  readonly isOpaque: boolean;
}

const FATAL =
  /(?:^|_)(?:x?die|fatalx?|panic|abort|bail)(?:_(?:errno|error|perror|oom|msg|f))?$|^Fatal(?:Error)?$|^(?:luaL?|duk|js)_error$|^m?rb_raisef?$|^_*exit_|\berror_exit$|(?:^|::)[Tt]hrow\w*$/;
const RAISES = /(?:^|::)(?:throw|raise|fail|fatal|(?:handle|on)?_?(?:last)?_?error)\w*$/i;
const GIVES_UP = /try|timed|interruptible|killable/i;
const ASSERTION = /assert$/i;
const CHECK = /check|assert|verify|ensure|require/i;

/** As `spin_lock_irqsave` and `get_user` are. */
function isMostlyMacro({ locks, unlocks, source }: Row): boolean {
  return locks !== undefined || unlocks !== undefined || source !== undefined;
}

/** As `strcmp` and `strlen` are. */
function isQuery({ value }: Row): boolean {
  return value === "comparison" || value === "length" || value === "part" || value === "failed";
}

/** An argument that a caller can judge, once it knows the callee. A method's object is none. */
function isWorthTelling(value: Term): boolean {
  return value.taint !== undefined || (value.kind === "parameter" && value.least !== 1);
}

function tellShown(run: Run, state: State, at: Call, value: Term, index: number): void {
  if (state.backings.get(value)?.kind !== "undefined") return;
  const isWhole = at.arguments.some(
    ({ value: size }) => size.op === "number" && size.sizeOf && size.value === value.size,
  );
  const size = isWhole ? run.terms.number(value.size as number) : undefined;
  run.emit(state, {
    kind: "show",
    value,
    size,
    subject: spell(run, at.arguments[index].value),
    actor: run.describer.callee(at),
  });
}

/** The paths that come back from a call. */
export function call(run: Run, state: State, at: Call): State[] {
  const values = at.arguments.map(({ value }) => evaluate(run, state, value));
  const pointer = at.callee.op === "function" ? undefined : evaluate(run, state, at.callee);
  const isNumber = at.callee.op === "register" && run.procedure.registers[at.callee.register].type.kind === "integer";
  if (pointer && pointer.kind !== "function" && at.callee.op !== "unknown" && !isNumber) {
    run.emit(state, { kind: "dereference", value: pointer, detail: "call", subject: spell(run, at.callee) });
  }
  const selector = selectorOf(run, state, at, values) ?? pointer;
  const callee = at.callee.op === "function" ? at.callee.callee : (selected(selector, at.dispatch) ?? at.target);
  const found = callee && run.world.behaviourOf(callee);
  // In C, a call with too few arguments was written for another function of that name.
  const isMeant = !found || "row" in found || found.summary.parameters <= values.length || !run.path.endsWith(".c");
  const behaviour = isMeant ? found : undefined;
  const row = behaviour && "row" in behaviour ? behaviour.row : undefined;
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    if (value.kind === "local" && !row && at.arguments[index].isReadOnly && value.name)
      tellShown(run, state, at, value, index);
    if (value.kind !== "undefined") continue;
    values[index] = run.symbol(`unset ${index}`);
    // What may be a macro may set its argument, and a method that is not in sight may take a reference.
    const isMacro = at.callee.op === "function" && (row ? isMostlyMacro(row) : callee?.mayBeMacro);
    const mayBeReference = at.callee.op === "unknown" && value.left !== undefined && !at.arguments[index].isReadOnly;
    if (!isMacro && !mayBeReference)
      run.emit(state, {
        kind: "use",
        value,
        detail: row?.frees === index ? "release" : "argument",
        subject: spell(run, at.arguments[index].value),
      });
    else {
      for (const [slot, held] of state.registers.entries()) if (held === value) state.registers[slot] = values[index];
      if (value.left) havoc(state, value.left, run.time);
    }
  }
  if (state.isOver) return [];
  state.progress++;
  const name = callee && at.callee.op === "function" ? callee.name : run.describer.callee(at);
  const firstNewTerm = run.once("first term", () => run.terms.count);
  const invocation = {
    run,
    call: at,
    name,
    values,
    into: at.into && evaluate(run, state, at.into),
    firstNewTerm,
    isOpaque: !behaviour,
  };
  for (let index = 0; index < run.callWatchers.length; index++) run.callWatchers[index].onCall?.(state, invocation);
  run.isPure &&= behaviour !== undefined && ("row" in behaviour ? isQuery(behaviour.row) : behaviour.summary.isPure);
  dropReference(invocation, state);
  let states = [state];
  if (row) {
    states = callLibrary(invocation, state, row);
    // A call that waits for its lock fails only where the program has a bug of another kind.
    if (row.locks !== undefined && states.length > 1 && !GIVES_UP.test(name)) states[1].doubt++;
  } else {
    const disowned = presumeRelease(invocation, state);
    if (behaviour && "summary" in behaviour) {
      const { mayThrow } = behaviour.summary;
      run.callsThrower ||= mayThrow;
      // It turns an error into an exception, and returns only when there is none.
      if (mayThrow && at.to === undefined && run.once("raises", () => RAISES.test(name))) state.doubt++;
      states = apply(invocation, state, behaviour.summary);
    } else {
      if (!callee && selector && isGiven(selector) && values.some(isWorthTelling)) {
        const detail = String(at.site.line);
        run.defer(state, {
          kind: "call",
          value: selector,
          detail,
          subject: () => name,
          arguments: values,
          dispatch: at.dispatch,
        });
      }
      const { dispatch } = at;
      const agreement = !callee && dispatch && run.once(dispatch, () => agreementOf(run, at, dispatch) ?? false);
      noteReadCount(invocation, state);
      callUnknown(invocation, state);
      if (agreement) enactAgreement(invocation, state, agreement);
    }
    for (const next of states) {
      if (disowned) disown(run, next, disowned);
      if (!behaviour) presumeProducts(invocation, next);
      noteRead(invocation, next);
    }
  }
  // What is given to a check that gives no answer has been tested, even if the check's body is too far away.
  if (at.to === undefined && !row && run.once("check", () => CHECK.test(name))) {
    for (const value of values.filter(({ origin }) => origin?.failure))
      for (const next of states) if (!next.ranges.get(value)) next.ranges.set(value, ANY);
    for (const next of states) for (const value of values) if (!value.isPointer) takeAsBounded(next, value);
    const isAssertion = !behaviour && ASSERTION.test(name);
    // Of `a && b` each path has only its outcome left.
    if (isAssertion && values.length === 1 && values[0] === run.terms.zero && at.arguments[0].value.op !== "number")
      return [];
    const claims = isAssertion ? values.filter(isComparison) : [];
    if (claims.length === 1) states = states.filter((next) => assume(run.terms, next, claims[0], true));
  }
  const validators = callee ? run.world.library.validatorsOf(callee.name) : [];
  if (validators.length > 0) states = states.flatMap((next) => validate(invocation, next, validators));
  // Only a loop's first turns are followed, so what a call puts in an array cannot be followed out again.
  for (let index = 0; index < values.length; index++) {
    if (hasVariableIndex(at.arguments[index].value)) for (const next of states) escapeWithin(next, values[index]);
  }
  if (callee?.neverReturns) return [];
  return states.length === 1 && !states[0].isOver ? states : states.filter(({ isOver }) => !isOver);
}

export function setResult({ run, call }: Invocation, state: State, value: Term): void {
  if (call.to !== undefined) state.registers[run.flow.slots[call.to]] = value;
}

export function subjectOf({ run, call }: Invocation, index: number): () => string {
  return spell(run, call.arguments[index].value);
}

export function loanOf({ run, call }: Invocation, result: Term | undefined, role: Loan["role"]): Loan {
  return run.once(role, () => ({ call, result, role }), result);
}

/** Code that is not known may change and keep all that a pointer leads to. */
export function handOver(
  invocation: Invocation,
  state: State,
  value: Term,
  result: Term | undefined,
  isReadOnly: boolean,
): void {
  const { run } = invocation;
  const root = rootOf(value);
  if (root.kind === "number" || root.kind === "string" || root.kind === "function") return;
  // A list of arguments is read, and what it lists stays the caller's.
  const isList =
    root.kind === "local" && root.isArray && state.cells.terms.some((address) => regionOf(address) === root);
  const isRead = isReadOnly && !mayKeepConstant(invocation, state, root);
  for (const reached of reachedBy(state, value)) {
    lend(state, reached, loanOf(invocation, result, isRead && reached === root ? "reads" : "uses"));
    if (reached !== root && reached.kind !== "string") change(run, state, reached);
  }
  if (isList && !isReadOnly)
    overwrite(state, root, { kind: "unknown", epoch: run.time, content: backingOf(state, root).content });
  else if (!isReadOnly) change(run, state, value);
}

/** Outside text that is changed in place is still outside text. */
export function change(run: Run, state: State, pointer: Term): void {
  if (state.resources.get(rootOf(pointer))?.status === "released") return;
  const { content } = backingOf(state, pointer);
  const kept = content?.taint && (pointer.base ?? pointer).isArray ? content : undefined;
  havoc(state, pointer, run.epoch(kept), kept);
}

function takeAsBounded(state: State, number: Term): void {
  for (const atom of atomsOf(number)) {
    if (atom.taint)
      state.ranges.set(atom, rangeWith(state.ranges.get(atom) ?? ANY, { isCapped: true, isFloored: true }));
  }
}

/** A callee that is told how to release something takes it over. A function that is not in sight is read as a global. */
function isReleaser({ kind, name, left }: Term): boolean {
  const given = kind === "function" ? name : kind === "load" && left?.kind === "global" ? left.name : undefined;
  return given !== undefined && isNamedAsRelease(given, 1);
}

function callUnknown(invocation: Invocation, state: State): void {
  const { run, call, name, values, into } = invocation;
  const result = run.symbol("result", call.type);
  result.origin ??= { callee: name, isUnknown: true, note: run.note(() => `${name} gives its result.`) };
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    const { type, isReadOnly } = call.arguments[index];
    if (type.kind === "float" || value.kind === "number") continue;
    if (type.kind === "integer" || (type.kind === "unknown" && !value.isPointer && value.type.kind === "integer")) {
      // It may be a test of the number.
      takeAsBounded(state, value);
      if (value.isPointer) escapeValue(state, value);
      else if (state.resources.get(value) || value.kind === "parameter")
        lend(state, value, loanOf(invocation, result, "uses"));
      continue;
    }
    run.emit(state, { kind: "pass", value, subject: subjectOf(invocation, index), actor: name });
    handOver(invocation, state, value, result, isReadOnly);
    // The old block lives on in the result.
    if (name.includes("realloc") || values.some(isReleaser)) escapeValue(state, value);
  }
  // No name makes an exit, but that such a call returns is a guess.
  if (call.to === undefined && run.once("fatal", () => FATAL.test(name))) state.doubt++;
  havocGlobals(state, run.time);
  if (into) havoc(state, into, run.time);
  setResult(invocation, state, result);
}
