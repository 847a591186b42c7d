import type { Callee } from "../ir/instructions.js";
import { bound, restrict } from "./assume.js";
import { change, handOver, type Invocation, loanOf, setResult, subjectOf } from "./calls.js";
import { isStruct, mayKeepConstant, takenBy } from "./collections.js";
import { isGiven, selected } from "./dispatch.js";
import { backingOf, copy, escapeMembers, havoc, havocGlobals, overwrite, regionOf, store } from "./memory.js";
import { isChosenByMode } from "./modes.js";
import { escapeValue, lend, reachedBy } from "./ownership.js";
import { presumeProducts } from "./presumed.js";
import { ANY, canBe, intervalOf } from "./ranges.js";
import { referencesTo } from "./references.js";
import { acquire, release, setLock } from "./resources.js";
import { Import } from "./shapes.js";
import { type Range, rangeWith, type State } from "./state.js";
import { noteCharacter, writeText } from "./strings.js";
import type { Case, Constraint, Need, Shape, Summary, Transfer } from "./summary.js";
import { isNamed, rootOf, type Term } from "./terms.js";
import { abridged, stepAt } from "./witness.js";

/** Runs a call by its callee's summary. */
export function apply(invocation: Invocation, state: State, { cases, needs, parameters, isPure }: Summary): State[] {
  const { run, values } = invocation;
  const arguments_ = new Import(invocation, state, "need");
  for (const need of needs) if (!state.isOver) check(invocation, state, need, arguments_);
  if (state.isOver) return [];
  const entered: { each: Case; next: State; shapes: Import }[] = [];
  cases.forEach((each, index) => {
    const next = index < cases.length - 1 ? state.fork() : state;
    const shapes = new Import(invocation, next, index, each.result);
    // What a callee makes only when it is given null, a caller that is not known to give null does not get.
    const needsNull = ({ value, range }: Constraint): boolean =>
      value.kind === "parameter" &&
      range.least === 0 &&
      range.most === 0 &&
      shapes.of(value).isPointer &&
      canBe(next, shapes.of(value), 1);
    if (cases.length > 1 && each.transfers.some(({ isNew }) => isNew) && each.when.some(needsNull)) next.doubt++;
    if (each.when.every((constraint) => impose(invocation, next, shapes, constraint)))
      entered.push({ each, next, shapes });
  });
  return entered.map(({ each, next, shapes }) => {
    const isChosen = entered.length > 1;
    const result =
      each.result && !(isChosen && each.result.kind === "number")
        ? shapes.of(each.result)
        : run.once(each, () => resultOf(invocation, each));
    if (each.result?.kind === "number" && result.kind !== "number") {
      bound(run.terms, next, result, each.result.value, each.result.value);
    }
    // A function that hands over a new resource has not failed, though its count cannot be shown to be positive.
    if (
      each.isSuccess &&
      !result.isPointer &&
      each.transfers.some(({ isNew, kind }) => isNew && kind !== "descriptor")
    ) {
      if (intervalOf(next, result).most >= 0) bound(run.terms, next, result, 0, Infinity);
    }
    enact(invocation, next, each, shapes, result);
    for (const value of values.slice(parameters)) {
      // What a variadic function is given it mostly prints, but it may also fill it.
      if (!value.isPointer) continue;
      // A struct cannot be printed, so it is given to be kept.
      if (!values.some(isFormat) && value.kind === "symbol" && isStruct(next, value)) escapeValue(next, value);
      const isFilled = isAddressOfScalar(value) || (value.kind === "parameter" && !values.some(isFormat));
      handOver(invocation, next, value, result, !isFilled);
    }
    const isIgnored = isChosen && invocation.call.to === undefined && (!each.isSuccess || keepsLess(each, cases));
    next.doubt += Math.min(each.doubt, 1) + (isIgnored ? 1 : 0);
    if (isChosen && isChosenByMode(invocation.call, each, entered)) next.doubt += 2;
    if (each.isOutOfMemory && !each.isSuccess && isChosen) next.isOutOfMemory = true;
    setResult(invocation, next, result);
    if (each.isSuccess && !isPure) presumeProducts(invocation, next);
    markLeftUnset(invocation, next, each.isSuccess);
    return next;
  });
}

/** Whether another case takes over an argument that this one leaves with the caller. */
function keepsLess(each: Case, cases: readonly Case[]): boolean {
  const own = takenBy(each);
  return cases.some((other) => other !== each && takenBy(other).some((index) => !own.includes(index)));
}

/** A callee that succeeds and leaves an output unset mostly says so in some way that is not followed. */
function markLeftUnset({ run, call, values }: Invocation, state: State, isSuccess: boolean): void {
  for (let at = 0; at < values.length; at++) {
    // A cursor that is given by its address leads to the output.
    const cursor = values[at].kind === "local" ? state.cells.get(values[at]) : undefined;
    const value = cursor && regionOf(cursor).kind === "local" ? regionOf(cursor) : values[at];
    const isOwn = value.kind === "local" || (value.kind === "symbol" && value.isPointer);
    if (!isOwn || call.arguments[at].isReadOnly || backingOf(state, value).kind !== "undefined") continue;
    if (isSuccess) state.backings.set(value, { ...backingOf(state, value), isLent: true });
    run.filled.add(value);
  }
}

function isFormat({ kind, name }: Term): boolean {
  return kind === "string" && name.includes("%");
}

function isAddressOfScalar(value: Term): boolean {
  return (value.kind === "local" || value.kind === "field") && (!value.isArray || value.kind === "local");
}

function impose({ run }: Invocation, state: State, shapes: Import, { value, range, limit }: Constraint): boolean {
  const term = shapes.of(value);
  if (term.kind === "undefined") return true;
  if (value.kind === "symbol" && !state.ranges.get(term)) state.ranges.set(term, ANY);
  if (!restrict(run.terms, state, term, range)) return false;
  if (limit && term.step !== 0)
    state.ranges.set(term, rangeWith(state.ranges.get(term) as Range, { limit: shapes.of(limit) }));
  return true;
}

function isEntailed(state: State, term: Term, range: Range): boolean {
  const { least, most } = intervalOf(state, term);
  // That some other pointer is not null is hardly a condition.
  if (term.isPointer && !(range.least === 0 && range.most === 0)) return true;
  return least >= range.least && most <= range.most && range.holes.every((hole) => !canBe(state, term, hole));
}

function check(invocation: Invocation, state: State, need: Need, shapes: Import): void {
  const { run } = invocation;
  const { kind, detail, actor, path, line, column, calls, doubt } = need;
  const value = shapes.of(need.value);
  if (kind === "dereference") {
    const root = rootOf(value);
    const status = state.resources.get(root)?.status;
    if (
      value.base &&
      value.atoms.length === 1 &&
      value.value < 0 &&
      actor &&
      isInSight(state, value) &&
      !root.isInput
    ) {
      // A library's function starts where it is told to.
      const within = { path, line, column, calls, doubt, isConditional: need.isGuarded || need.when.length > 0 };
      run.emit(state, { kind: "read", value, size: run.terms.one, actor, subject: () => need.subject, within });
    }
    const isSuspect =
      root.kind === "number" ||
      root.kind === "undefined" ||
      status === "released" ||
      root.origin?.failure !== undefined;
    if (!isSuspect && (isNamed(root) || (!run.wantsDeferred(root) && state.ranges.get(root)?.most !== 0))) return;
  }
  const callee = kind === "call" ? selected(value, need.dispatch) : undefined;
  if (kind === "call" && !callee && !isGiven(value)) return;
  const size = need.size && shapes.of(need.size);
  if ((kind === "read" || kind === "write") && !isInSight(state, value)) return;
  const inside = need.when.length > 0 ? state.fork() : state;
  let isConditional = need.isGuarded;
  for (const constraint of need.when) {
    const term = shapes.of(constraint.value);
    const isAbout = kind !== "dereference" && (term.taint !== undefined || term.step !== 0 || term.kind === "sum");
    isConditional ||= !isAbout && constraint.value.kind !== "symbol" && !isEntailed(inside, term, constraint.range);
    if (!impose(invocation, inside, shapes, constraint)) return;
  }
  const within = { path, line, column, calls, doubt, isConditional };
  const reached = kind === "dereference" ? rootOf(value) : value;
  const judged = isConditional && inside === state ? state.fork() : inside;
  const event = { kind, value: reached, size, detail, actor, subject: () => need.subject, within };
  if (kind !== "call") run.emit(judged, event);
  else {
    const values = (need.arguments ?? []).map((shape) => shapes.of(shape));
    if (callee) checkThrough({ ...invocation, values, into: undefined }, judged, callee, need, isConditional);
    else run.defer(judged, { ...event, arguments: values, dispatch: need.dispatch });
  }
  if (judged.isOver && !isConditional) state.isOver = true;
}

/** A callee calls a function that this one has chosen, whose needs can now be judged. */
function checkThrough(invocation: Invocation, state: State, callee: Callee, outer: Need, isGuarded: boolean): void {
  const behaviour = invocation.run.world.behaviourOf(callee);
  if (!behaviour || !("summary" in behaviour)) return;
  const shapes = new Import(invocation, state, `${callee.name} ${outer.line}`);
  const step = stepAt(outer.path, outer, `${callee.name} is called here.`);
  for (const need of behaviour.summary.needs) {
    // The callee may have changed memory before its call, so only the arguments themselves are known.
    if (state.isOver || need.kind === "call" || loadsIn(need.value) > 0) continue;
    const calls = abridged([...outer.calls, step, ...need.calls]);
    const doubt = need.doubt + outer.doubt;
    check(invocation, state, { ...need, calls, doubt, isGuarded: isGuarded || need.isGuarded }, shapes);
  }
}

/** Whether this function or its callers can know the size of what an address lies in. */
function isInSight(state: State, address: Term): boolean {
  const region = regionOf(address);
  return (
    region.size !== undefined ||
    (region.isInput && region.depth <= 1) ||
    state.resources.get(region)?.size !== undefined
  );
}

/** A number that tells of failure becomes a symbol, so that a hazard can name the call that gave it. */
function resultOf({ run, call, name }: Invocation, each: Case): Term {
  if (each.result?.kind !== "number") return run.symbol("result", call.type);
  const { value } = each.result;
  const isNull = value === 0 && call.type.kind !== "integer";
  const symbol = run.terms.symbol();
  symbol.isPointer = call.type.kind === "pointer";
  const isAllocation = isNull && each.isOutOfMemory && !each.isSuccess;
  const note = run.note(
    () => `${name} can return ${isNull ? "null" : value}${isAllocation ? ", when an allocation fails" : ""}.`,
  );
  symbol.origin = { callee: name, failure: isAllocation ? "allocation" : "search", note };
  return symbol;
}

function enact(invocation: Invocation, state: State, each: Case, shapes: Import, result: Term): void {
  const { run, into } = invocation;
  const { terms } = run;
  const of = (shape: Shape | undefined): Term | undefined => shape && shapes.of(shape);
  // Every shape means what it did before the call.
  const stores = each.stores.map((stored) => ({ address: shapes.of(stored[0]), value: shapes.of(stored[1]) }));
  const transfers: { transfer: Transfer; value: Term; size?: Term }[] = [];
  for (const transfer of each.transfers) {
    const [value, counter] = [shapes.of(transfer.value), of(transfer.counter)];
    const count = counter && referencesTo(terms, state, value, counter);
    if (!count) transfers.push({ transfer, value, size: of(transfer.size) });
    else if (count === 1) transfers.push({ transfer: { ...transfer, status: "released" }, value });
    else stores.push({ address: counter, value: terms.number(count - 1) });
  }
  const overwrites = each.overwrites.map(({ region, kind, source, content, length }) => ({
    region: shapes.of(region),
    kind,
    source: of(source),
    content: of(content),
    length: of(length),
  }));
  for (const { transfer, value, size } of transfers) {
    if (transfer.isNew) {
      const { kind, family, isPresumed, isOpaque, status } = transfer;
      acquire(invocation, state, value, { kind, family, size, isPresumed, isOpaque, status }, transfer.steps);
    } else if (transfer.status !== "released" || transfer.kind === "lock")
      pass(invocation, state, transfer, value, result);
  }
  if (each.changesGlobals) havocGlobals(state, run.time);
  if (into) havoc(state, into, run.time);
  const released = transfers.filter(
    ({ transfer: { status, kind, isNew } }) => status === "released" && kind !== "lock" && !isNew,
  );
  const isDestructor = each.transfers.filter(({ status, isDropped }) => status === "released" || isDropped).length > 1;
  const done = new Set<Term>();
  // Members go before their holder, which would take with it what is known of them.
  for (const { transfer, value } of released
    .reverse()
    .sort((a, b) => loadsIn(b.transfer.value) - loadsIn(a.transfer.value))) {
    // One block may go by two names, of which the callee clears the first.
    const isCleared =
      done.has(value) && stores.some(({ address }) => address === value.left || state.cells.get(address) === value);
    if (isCleared) continue;
    done.add(value);
    // A destructor may release members in ways that its summary does not keep.
    if (isDestructor) escapeMembers(terms, state, value);
    release(invocation, state, value, transfer, subjectFor(invocation, transfer.value), transfer.steps);
  }
  for (const { region, kind, source, content, length } of overwrites) {
    if (rootOf(region).kind === "number" || state.resources.get(rootOf(region))?.status === "released") continue;
    if (source) copy(terms, state, region, source);
    else if (kind !== "unknown" && !region.base) {
      overwrite(state, region, { kind, epoch: run.time, length });
      run.declared.set(run.time, run.at.site);
    } else if (content) writeText(terms, state, region, { content, length }, run.epoch(content));
    else if (length)
      writeText(terms, state, region, { content: backingOf(state, region).content, length }, run.epoch(length));
    // Of what the caller has never looked into, it has nothing to forget.
    else if (region.depth === 0 || region.derived) change(run, state, region);
  }
  for (const { address, value } of stores) {
    // The callee gives it only to a caller that asks for it.
    if (rootOf(address).kind === "number") escapeValue(state, value);
    if (rootOf(address).kind === "number" || value.kind === "undefined") continue;
    if (released.some((one) => one.transfer.counter && one.value === rootOf(address))) continue;
    // A callee that replaces a member has mostly looked at it first, in a way that its summary has lost.
    const old =
      address.kind === "local" && state.resources.get(value)?.status === "held" ? undefined : state.cells.get(address);
    if (old && old !== value) escapeValue(state, old);
    const before = address.base || address.isArray ? backingOf(state, address) : undefined;
    store(state, address, value, run.time);
    if (address.kind === "local" && value !== result) run.outputs.set(value, address);
    if (before) noteCharacter(terms, state, address, value, before);
  }
}

function loadsIn(shape: Shape): number {
  if (shape.kind === "load") return 1 + loadsIn(shape.address);
  return shape.kind === "field" ? loadsIn(shape.base) : shape.kind === "sum" && shape.base ? loadsIn(shape.base) : 0;
}

/** How the caller would spell a shape. */
function subjectFor(invocation: Invocation, shape: Shape): () => string {
  if (shape.kind === "parameter" && shape.index >= 0 && shape.index < invocation.values.length)
    return subjectOf(invocation, shape.index);
  if (shape.kind === "operation") return subjectFor(invocation, shape.left);
  if (shape.kind === "global") return () => shape.name.replace(/.*\W/, "");
  if (shape.kind === "field")
    return () => `${subjectFor(invocation, shape.base)()}->${shape.field.name}`.replace(/^&(.*?)->/, "$1.");
  if (shape.kind !== "load") return () => "it";
  const inner = subjectFor(invocation, shape.address);
  return shape.address.kind === "parameter" ? () => `*${inner()}`.replace(/^\*&/, "") : inner;
}

function pass(invocation: Invocation, state: State, transfer: Transfer, value: Term, result: Term): void {
  const { status, kind, isDropped, isReadOnly, steps } = transfer;
  const subject = (): string => subjectFor(invocation, transfer.value)();
  if (kind === "lock") {
    setLock(invocation, state, value, status, subject, steps);
    return;
  }
  if (value.kind === "operation" && value.name === "members") {
    escapeMembers(invocation.run.terms, state, value.left as Term);
    return;
  }
  if (status === "escaped") {
    if (isDropped)
      invocation.run.emit(state, {
        kind: "drop",
        value,
        detail: transfer.value.kind === "parameter" ? undefined : "perhaps",
        subject,
        actor: invocation.name,
      });
    for (const root of reachedBy(state, value)) {
      escapeValue(state, root, isDropped);
      // Whoever now holds a local's address may set it at any time.
      if (root.kind === "local") change(invocation.run, state, root);
    }
    return;
  }
  if (value.kind === "number") return;
  const isRead = isReadOnly && !mayKeepConstant(invocation, state, rootOf(value));
  for (const root of reachedBy(state, value)) {
    lend(state, root, loanOf(invocation, result, isRead && root === rootOf(value) ? "reads" : "uses"));
    if (root !== rootOf(value)) change(invocation.run, state, root);
  }
}
