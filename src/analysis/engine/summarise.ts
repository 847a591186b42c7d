import type { Outcome } from "./checker.js";
import { hasOutputThatIs, isMadeByArgument, releasedByFlag } from "./flags.js";
import { join } from "./join.js";
import { discard, escapeMembers, havoc, isFixed } from "./memory.js";
import { assumeStoredErrors, failureTest, isFailedPrecondition, resultClassOf } from "./outcomes.js";
import { escapeValue, reachedFrom } from "./ownership.js";
import { canBe, intervalOf, isTelling, overlaps, valuesOf } from "./ranges.js";
import { countersIn } from "./references.js";
import type { Deferred, Run } from "./run.js";
import { Export, isShared } from "./shapes.js";
import type { Range, Resource, State } from "./state.js";
import type { Case, Constraint, Need, Overwrite, Shape, Summary, Transfer } from "./summary.js";
import { TermSet } from "./term-set.js";
import { atomsOf, forEachRoot, rootOf, type Term } from "./terms.js";
import { abridged, stepsOf } from "./witness.js";

const MOST_STORES = 12;
const MOST_CHOICES = 3;
const MOST_MEMBERS = 2;
const MOST_CONSTRAINTS = 6;
/** Of each kind. The nearest to the arguments are kept, and every sink. */
const MOST_NEEDS = 8;
/** Of the kinds that seldom come to anything. */
const MOST_MINOR_NEEDS = 2;

/** Paths whose results a caller cannot tell apart become one case. The outcomes' states are used up. */
export function summarise(run: Run, outcomes: readonly Outcome[]): Summary {
  assumeStoredErrors(run, outcomes);
  const hasFailed = failureTest(outcomes);
  const groups = new Map<string, { state: State; isSuccess: boolean; isOutOfMemory: boolean; isRefusal: boolean }>();
  const returns = outcomes.filter(({ exit }) => exit.op === "return");
  const ends = returns.map(({ state }) => state);
  const flagged = releasedByFlag(ends);
  const isMadeByFlag = isMadeByArgument(ends);
  const counters = countersIn(ends);
  const verdicts = returns.map((outcome) => {
    // A function that counts a reference down may tell whether it was the last. Callers go by the count.
    if (counters.size > 0 && !outcome.value?.isPointer) return ["none", true] as const;
    const kind = resultClassOf(outcome);
    const isFailure = hasFailed(outcome);
    // Callers seldom tell one error from another.
    return [isFailure && kind !== "zero" && kind !== "none" ? "error" : kind, !isFailure] as const;
  });
  for (const [at, { state, exit, value }] of returns.entries()) {
    const [kind, isSuccess] = verdicts[at];
    // A short function that picks one of its arguments keeps its choices apart.
    const isPicked = kind !== "none" && value?.isInput && value.isOpen && !value.isPointer;
    const choice = returns.length <= MOST_CHOICES && isPicked ? value.id : "";
    // So does one that writes texts of different lengths.
    const lengths = returns.length <= MOST_CHOICES ? lengthsLeft(state) : "";
    // A pointer that may be null may also tell of no error, where one that is not has come after a release.
    const isErrorPointer = kind === "pointer" && !canBe(state, value as Term, 0) && hasOutputThatIs("released", state);
    const key = `${kind} ${isErrorPointer} ${isMadeByFlag && hasOutputThatIs("held", state)} ${choice} ${lengths} ${flagged.map((parameter) => state.resources.get(parameter)?.status === "released")}`;
    for (const term of run.givenInLoops)
      if (term.kind === "load" && !state.resources.get(term)) escapeValue(state, term, true);
    const isRefusal = !isSuccess && state.progress === 0 && state.ranges.keys().every(({ depth }) => depth === 0);
    // An allocator that ends the program on failure gives null only when it is asked for nothing.
    if (kind === "zero" && state.isOutOfMemory && isAskedForNothing(state)) state.doubt++;
    if (isFailedPrecondition(exit.site)) state.doubt++;
    leave(state, value);
    const other = groups.get(key);
    groups.set(key, {
      state: other ? join(run, other.state, state, false) : state,
      isSuccess: isSuccess || (other?.isSuccess ?? false),
      isOutOfMemory: state.isOutOfMemory || (other?.isOutOfMemory ?? false),
      isRefusal: isRefusal && (other?.isRefusal ?? true),
    });
  }
  const states = [...groups.values()].map(({ state }) => state);
  blurOutputs(run, states);
  const cases = [...groups.values()].map(({ state, isRefusal, isSuccess, isOutOfMemory }): Case => {
    const each = caseOf(run, state, states, counters);
    // Joined, the ways to refuse bad arguments seem open to any call.
    const isRefused = isRefusal && each.when.length === 0;
    // A success in spite of a failed allocation is a last resort's, which is seldom followed well.
    const isGuess =
      groups.size > 1 &&
      (isRefused || (isSuccess && state.isOutOfMemory && each.result !== undefined && each.result.kind !== "number"));
    const { result, stores, overwrites, transfers, when, changesGlobals } = each;
    const doubt = each.doubt + Number(isGuess);
    return { result, stores, overwrites, transfers, when, changesGlobals, doubt, isSuccess, isOutOfMemory };
  });
  const { parameters, isVariadic } = run.procedure;
  const mayThrow = run.callsThrower || returns.length < outcomes.length;
  return { cases, needs: needsOf(run), parameters, isVariadic, mayThrow, isPure: run.isPure };
}

function lengthsLeft({ backings }: State): number[] {
  return backings.keys().flatMap((region) => {
    const length = region.isInput ? backings.get(region)?.length : undefined;
    return length?.kind === "number" ? length.value : [];
  });
}

function isAskedForNothing(state: State): boolean {
  return state.ranges
    .keys()
    .some((term) => term.kind === "parameter" && !term.isPointer && !canBe(state, term, 1) && canBe(state, term, 0));
}

/** A case whose result does not tell it from one that sets an output is not known to leave that output unset. */
function blurOutputs(run: Run, states: readonly State[]): void {
  const results = states.map((state) => state.registers[0] && valuesOf(state, state.registers[0]));
  const outputs = states.map(({ cells, backings }) =>
    [...cells.keys(), ...backings.keys()].filter(({ kind }) => kind === "parameter"),
  );
  for (const [at, state] of states.entries()) {
    const own = results[at];
    const alike = outputs.filter((_, other) => own && results[other] && overlaps(own, results[other]));
    for (const output of alike.flat()) {
      if (!outputs[at].includes(output) && canBe(state, output, 1))
        state.backings.set(output, { kind: "unknown", epoch: run.time });
    }
  }
}

function leave(state: State, value: Term | undefined): void {
  state.registers.length = 0;
  state.registers.push(value);
  for (const table of [state.cells, state.backings]) {
    for (const address of table.keys()) if (rootOf(address).kind === "local") discard(state, rootOf(address));
  }
}

/** Cuts a path's memory down to what a caller can name, and gives the objects that it can reach. */
function narrowMemory(run: Run, state: State): TermSet {
  for (const [address, value] of state.cells) {
    const isOwned = state.resources.get(rootOf(value))?.status === "held";
    if (isFixed(address) && address.depth <= (isOwned || value.kind === "number" ? 2 : 1)) continue;
    if (isShared(rootOf(address)) && address.depth <= 2 && isFixed(address)) havoc(state, address, run.time);
    escapeValue(state, value);
    state.cells.delete(address);
  }
  const counts = new Map<Term, number>();
  for (const address of state.cells.keys()) counts.set(rootOf(address), (counts.get(rootOf(address)) ?? 0) + 1);
  for (const [root] of [...counts].sort((a, b) => b[1] - a[1])) {
    if (state.cells.size <= MOST_STORES) break;
    const pointers = [...state.cells].filter(
      ([address, value]) => rootOf(address) === root && state.resources.get(rootOf(value))?.status === "held",
    );
    const before = pointers.map(([, value]) => [rootOf(value), state.resources.get(rootOf(value))] as const);
    havoc(state, root, run.time);
    for (const [address, value] of pointers) state.cells.set(address, value);
    for (const [value, resource] of before) if (resource) state.resources.set(value, resource);
  }
  const given = state.resources
    .keys()
    .filter((term) => state.resources.get(term)?.status === "escaped" && !term.isInput);
  for (const member of reachedFrom(state, given)) escapeValue(state, member);
  const roots = new TermSet(state.cells.keys().map(rootOf).filter(isShared));
  const reached = reachedFrom(state, state.registers, roots);
  for (const [address, value] of state.cells) {
    const isSeen = reached.has(rootOf(address));
    if (!isSeen) state.cells.delete(address);
    // A caller sees neither the holder, nor what a joined value was.
    if (!isSeen || rootOf(value).atoms.length > 0) escapeValue(state, value);
  }
  const [result] = state.registers;
  if (result && rootOf(result).atoms.length > 0) escapeValue(state, result);
  return reached;
}

function caseOf(
  run: Run,
  state: State,
  others: readonly State[],
  counters: ReadonlyMap<Term, Term>,
): Omit<Case, "isSuccess" | "isOutOfMemory"> {
  const reached = narrowMemory(run, state);
  const shapes = new Export(run, state);
  const [result] = state.registers;
  const overwrites: Overwrite[] = [];
  for (const [region, { kind, source, content, length }] of state.backings) {
    let known = region;
    while (!(isShared(known) || isFixed(known)) && known.parent) known = known.parent as Term;
    const root = rootOf(known);
    if (
      isShared(root)
        ? root.depth > (content?.taint ? 2 : 1) || (root.kind === "global" && state.globals !== 0 && !content)
        : !reached.has(root)
    )
      continue;
    overwrites.push({
      region: shapes.of(known),
      // Only a plain allocator is known to leave its block unset.
      kind:
        known === region && (kind !== "undefined" || !state.cells.keys().some((address) => rootOf(address) === root))
          ? kind
          : "unknown",
      source:
        source && isShared(source) && known === region && state.backings.get(region)?.epoch === 0
          ? shapes.of(source)
          : undefined,
      content: content && (content.taint || content.isOpen) ? shapes.of(content) : undefined,
      length: length && known === region && !mayOverflow(state, region, length) ? shapes.of(length) : undefined,
    });
  }
  return {
    result: result && shapes.of(result),
    stores: [...state.cells].map(([address, value]) => [shapes.of(address), shapes.of(value)] as const),
    overwrites,
    transfers: transfersOf(run, state, shapes, reached, counters),
    when: constraintsOf(
      state,
      shapes,
      (term) => !others.some((other) => other !== state && canBe(other, term, 0)),
      others.length === 1,
    ),
    changesGlobals: state.globals !== 0,
    doubt: state.doubt,
  };
}

/** A text that is too long for its array is the callee's flaw. Callers get one that fits. */
function mayOverflow(state: State, { isArray, size }: Term, length: Term): boolean {
  return isArray && size !== undefined && !length.isInput && intervalOf(state, length).most >= size;
}

function transfersOf(
  run: Run,
  state: State,
  shapes: Export,
  reached: TermSet,
  counters: ReadonlyMap<Term, Term>,
): Transfer[] {
  const transfers: Transfer[] = [];
  const vague = state.resources.keys().filter((term) => {
    const { status, isDropped } = state.resources.get(term) as Resource;
    return term.kind === "load" && term.isInput && status === "escaped" && !isDropped;
  });
  // Many members that may have been kept are told as one fact about their holder.
  for (const term of vague.length > MOST_MEMBERS ? vague : []) {
    escapeMembers(run.terms, state, term.left as Term, false);
    state.resources.delete(term);
  }
  for (const [term, resource] of state.resources) {
    const { kind, family, isPresumed, isDropped, loans } = resource;
    let { status } = resource;
    let value = term;
    if (status === "held" && term.kind === "load") continue;
    if (kind === "lock") {
      if (!isShared(term) || (status === "released" && resource.acquired)) continue;
    } else if (term.kind === "load" && !isShared(term) && term.stable.isInput) {
      // It was read after unknown code ran, or lies too deep: the caller learns only that it may be gone.
      if (status === "borrowed" || term.depth > 2) continue;
      for (value = term.stable; !isShared(value) && value.left; ) value = rootOf(value.left);
      if (value.kind === "number") continue;
      status = "escaped";
    } else if (term.kind === "local" || !(isShared(term) || reached.has(term))) continue;
    // Lending an object lends what it points to.
    if (
      status === "borrowed" &&
      term.kind === "load" &&
      state.resources.get(rootOf(term.left as Term))?.status === "borrowed"
    )
      continue;
    const isNew = resource.acquired !== undefined && kind !== "lock" && value === term;
    const note = status === "released" ? resource.released : status === "held" ? resource.acquired : undefined;
    // What was lent after it was made may have another owner by now.
    if (
      isNew &&
      status === "held" &&
      !isPresumed &&
      loans.some(({ role }) => role === "uses") &&
      term !== rootOf(state.registers[0] ?? term)
    ) {
      status = "escaped";
    }
    const counter = isDropped ? counters.get(term) : undefined;
    transfers.push({
      counter: counter && shapes.of(counter),
      value: shapes.of(value),
      status,
      kind,
      family,
      isPresumed: isPresumed || (isNew && loans.some(({ role }) => role === "uses")),
      isOpaque: resource.isOpaque,
      isDropped,
      isNew,
      isReadOnly: loans.every(({ role }) => role === "reads"),
      size: resource.size && shapes.of(resource.size),
      steps: abridged(stepsOf(note, run.path)),
    });
  }
  return transfers;
}

/** What a path knows of the caller's values, and of the symbols that it has shown. */
function constraintsOf(
  state: State,
  shapes: Export,
  isGiven: (pointer: Term) => boolean,
  isAlone = false,
  isAbout: (term: Term) => boolean = () => false,
): Constraint[] {
  const isVisible = (term: Term): boolean =>
    isShared(term) ||
    shapes.symbols.has(term) ||
    (term.kind === "sum" && term.atoms.every(isVisible)) ||
    (term.kind === "operation" &&
      term.name !== "length" &&
      isVisible(term.left as Term) &&
      (!term.right || isVisible(term.right)));
  const known: { term: Term; range: Range }[] = [];
  state.ranges.forEach((range, term) => {
    if (term.name === "tested") return;
    const tells =
      isTelling(range, term) ||
      (range.isCapped && !term.isPointer) ||
      (term.origin?.failure && shapes.symbols.has(term));
    if (tells && isVisible(term)) known.push({ term, range });
  });
  // What it says of its arguments' members matters only where that tells cases apart, or bounds a number.
  const isWanted = (term: Term): boolean =>
    term.depth === 0 ||
    isAbout(term) ||
    !term.isInput ||
    (!isAlone &&
      (term.kind !== "sum" || term.atoms.length === 2) &&
      term.depth === 1 &&
      !(term.isPointer && term.left && rootOf(term.left).kind === "global"));
  const cost = (term: Term): number =>
    shapes.symbols.has(term) || isAbout(term) || (term.isPointer && !isGiven(term)) ? -1 : term.depth;
  return known
    .filter(
      ({ term, range: { most } }) =>
        (isWanted(term) || (!isAlone && term.isPointer && !isGiven(term))) &&
        !(term.isPointer && term.isInput && most !== 0 && isGiven(term) && !(isAlone && term.depth === 0)),
    )
    .sort((a, b) => cost(a.term) - cost(b.term))
    .slice(0, MOST_CONSTRAINTS + shapes.symbols.size)
    .map(({ term, range: { least, most, holes, isCapped, isFloored, limit } }) => ({
      value: shapes.of(term),
      range: { least, most, holes, leastTest: undefined, mostTest: undefined, isCapped, isFloored, limit: undefined },
      limit: limit && shapes.of(limit),
    }));
}

function needsOf(run: Run): Need[] {
  const counts = new Map<string, number>();
  return [...run.deferred.values()]
    .sort(([a], [b]) => a.event.value.depth - b.event.value.depth)
    .filter(([{ event }]) => {
      counts.set(event.kind, (counts.get(event.kind) ?? 0) + 1);
      const most = event.kind === "call" || event.kind === "compute" ? MOST_MINOR_NEEDS : MOST_NEEDS;
      return event.kind === "sink" || (counts.get(event.kind) as number) <= most;
    })
    .flatMap((variants) => {
      const needs = variants.map((deferred) => needOf(run, deferred));
      const isWeak = ({ kind, isGuarded, value }: Need): boolean =>
        kind === "dereference" && isGuarded && value.kind !== "parameter";
      return (needs[0].when.length <= 1 ? [needs[0]] : needs).filter((need) => !isWeak(need));
    });
}

/** The numbers that decide where an access lies, or how long it is. */
function numbersIn(term: Term | undefined): readonly Term[] {
  return term ? atomsOf(term).filter(({ isPointer }) => !isPointer) : [];
}

function needOf(run: Run, { event, state, at }: Deferred): Need {
  const { kind, detail, actor, within } = event;
  const shapes = new Export(run, state);
  const [value, size]: (Shape | undefined)[] = [shapes.of(event.value), event.size && shapes.of(event.size)];
  const given = event.arguments?.map((each) => shapes.of(each));
  // That some other pointer is not null is hardly a condition.
  const numbers = kind === "dereference" ? [] : [event.value, event.size].flatMap(numbersIn);
  const isAbout = (term: Term): boolean => numbers.length > 0 && atomsOf(term).some((atom) => numbers.includes(atom));
  const when = constraintsOf(state, shapes, (term) => term !== event.value, false, isAbout);
  let isGuarded = within?.isConditional ?? false;
  for (const term of state.ranges.keys()) {
    isGuarded ||=
      !isShared(term) && !term.isPointer && atomsOf(term).every((atom) => atom.step === 0 && !shapes.symbols.has(atom));
  }
  forEachRoot(event.value, (root) => {
    isGuarded ||= kind === "dereference" && state.resources.get(root) !== undefined;
  });
  const step = {
    path: run.path,
    line: at.site.line,
    column: at.site.column,
    message: within && at.op === "call" ? `${run.describer.callee(at)} is called here.` : "",
  };
  const { path, line, column } = within ?? step;
  const calls = within ? abridged([step, ...within.calls]) : [];
  const doubt = (within?.doubt ?? 0) + state.doubt;
  return {
    kind,
    value: value as Shape,
    size,
    detail,
    actor,
    arguments: given,
    dispatch: event.dispatch,
    subject: event.subject(),
    when,
    isGuarded,
    path,
    line,
    column,
    calls,
    doubt,
  };
}
