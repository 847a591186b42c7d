/** A call: what its callees are told of it, and what is assumed of one that is not followed. */
import type { Call, Callee, Operand } from "../ir/instructions.js";
import { DeclaredCallee } from "../ir/java/definitions.js";
import { LibraryMethod } from "../library/java/method.js";
import { apply } from "./apply.js";
import { evaluate } from "./evaluate.js";
import { changed, isMark, type Kind, type Label, NO_LABELS, united } from "./labels.js";
import { useLibrary } from "./library-calls.js";
import { found, queried } from "./lookups.js";
import { reachesLabel, whole } from "./memory.js";
import { receiverOf, targetsIn } from "./receivers.js";
import { bitOf, type Context, type Labelled, type Run, STATICS, WEAK } from "./run.js";
import type { State } from "./state.js";
import { isConstant } from "./texts.js";
import { guardedElsewhere, outOfReach } from "./unseen-guards.js";
import { join, UNKNOWN, type Value, withLabels } from "./values.js";

const INPUTS: ReadonlySet<Kind> = new Set(["remote", "archive", "listing", "local", "library", "parameter"]);

function bitsOf(given: readonly Value[], has: (value: Value) => boolean | undefined): Labelled {
  return given.reduce((bits, value, at) => (has(value) ? bits | bitOf(at) : bits), 0);
}

function isSameObject(a: Value, b: Value): boolean {
  return a.places.length === 1 && b.places.length === 1 && a.places[0] === b.places[0] && a.labels === b.labels;
}

function contextOf(run: Run, state: State, given: readonly Value[], { arguments: typed }: Call): Context {
  const own = run.subject.context?.labelled ?? 0;
  const statics: Value = state.holdsLabels ? { places: [...run.staticPlaces()], labels: NO_LABELS } : UNKNOWN;
  const inherited = reachesLabel(state, statics, Boolean) ? STATICS : own & STATICS;
  const marked = bitsOf(given, (value) => reachesLabel(state, value, Boolean)) | inherited;
  const isInput = ({ kind }: Label): boolean => (kind ? INPUTS.has(kind) : !(own & WEAK));
  const isStrong =
    marked !== 0 &&
    ((own & (STATICS | WEAK)) === STATICS || [...given, statics].some((value) => reachesLabel(state, value, isInput)));
  if (!isStrong) return { labelled: marked && marked | WEAK, constants: [] };
  const constants = given.map(({ number, text, labels }, at) => {
    const { kind, bits } = typed[at].type;
    const sameAs = typed[at].holds === "text" ? at : given.findIndex((other) => isSameObject(other, given[at]));
    if (kind === "pointer" && sameAs >= 0 && sameAs < at) return { sameAs };
    return isConstant(text) && labels.length === 0 && given[at].isLiteral
      ? text
      : bits === 1 || kind === "pointer"
        ? number
        : undefined;
  });
  return { labelled: marked, constants };
}

/** Gives the result, or undefined if the call does not return. */
export function call(run: Run, state: State, instruction: Call): Value | undefined {
  const given = instruction.arguments.map(({ value, isHarmless }) => {
    const own = evaluate(run, state, value);
    return isHarmless && own.labels.length > 0 ? withLabels(own, own.labels.filter(isMark)) : own;
  });
  const result = callWith(run, state, instruction, given);
  for (const watcher of run.world.watchers) watcher.onCall?.(run, state, instruction, given, result);
  return result;
}

function callWith(run: Run, state: State, instruction: Call, given: readonly Value[]): Value | undefined {
  const { callee } = instruction.callee as Operand & { op: "function" };
  if (callee instanceof LibraryMethod) {
    const result = useLibrary(run, state, callee, instruction, given);
    if (!result || result.test) return result;
    if (callee.hasObject) return queried(state, callee.member, given, result);
    return callee.isListed ? result : guardedElsewhere(state, callee.member, given, result);
  }
  const context = contextOf(run, state, given, instruction);
  const { labelled } = context;
  const literals = bitsOf(given, ({ isLiteral, number }) => isLiteral && number === undefined);
  if (run.subject.entry && labelled && callee instanceof DeclaredCallee) {
    const { parameters } = callee.method.syntax;
    for (const [at, value] of given.slice(given.length - parameters.length).entries())
      for (const checker of value.labels.length > 0 ? run.world.checkers : [])
        checker.onName?.(run, state, parameters[at].name, value);
  }
  const targets = targetsIn(run, instruction, callee);
  const hasBody = targets.length > 0 || callee.definition() !== undefined;
  const [first, ...others] = targets.length > 0 ? targets : [callee];
  const unfollowed = (): Value =>
    hasBody ? guessed(run, state, labelled ? given : []) : queried(state, callee.name, given, guessed(run, state, []));
  const enter = (target: Callee, within: State): Value | undefined => {
    const receiver = labelled && !(labelled & WEAK) ? receiverOf(run, instruction, target) : undefined;
    const summary = run.world.summaryOf(target, receiver ? { ...context, receiver } : context, literals);
    run.isCut ||= labelled !== 0 && !(labelled & WEAK) && (summary ? summary.isCut : hasBody);
    if (!summary && labelled && hasBody) outOfReach(within, target, instruction, given);
    return summary ? apply(run, within, summary, given, target.name) : unfollowed();
  };
  const outcomes = others.flatMap((target) => {
    const forked = state.fork();
    const result = enter(target, forked);
    return result ? { forked, result } : [];
  });
  let result = enter(first, state);
  for (const outcome of outcomes) {
    state.absorb(outcome.forked);
    result = result ? join(result, outcome.result) : outcome.result;
  }
  // A class outside the project may replace the method, and one that is unsupported is meant to be replaced.
  if (instruction.dispatch && result) result = { ...result, number: undefined, isLiteral: false };
  else if (instruction.dispatch && [first, ...others].some(isUnsupported)) result = unfollowed();
  if (result && labelled) result = found(state, callee, instruction, given, result);
  return result && result.places.length === 0 && result.number === undefined
    ? { ...result, places: [run.newPlace()] }
    : result;
}

function isUnsupported(callee: Callee): boolean {
  const body = callee instanceof DeclaredCallee ? callee.definition() : undefined;
  return ["UnsupportedOperationException", "NotImplementedException"].some((name) => body?.mentions(name));
}

/** The result of a body that is not followed may hold what it was given. An interface with no body gives its own data. */
function guessed(run: Run, state: State, given: readonly Value[]): Value {
  const labels = given.flatMap((value) => whole(state, value)).filter(({ kind }) => kind !== "unsafe");
  const origin = `(${run.at.site.line}:${run.at.site.column}`;
  const doubted = labels.map((label) => changed(label, { origin: label.origin.child(origin), doubt: label.doubt + 2 }));
  return { places: [run.newPlace()], labels: united(NO_LABELS, doubted) };
}
