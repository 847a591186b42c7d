import { type Call, type Callee, CLASS, type Instruction, type Operand } from "../ir/instructions.js";
import { DeclaredCallee } from "../ir/java/definitions.js";
import { LibraryMethod } from "../library/java/method.js";
import { apply, staticHolder } from "./apply.js";
import { CHARACTER, evaluate, stepTo } from "./evaluate.js";
import { changed, isMark, type Kind, type Label, NO_LABELS, united, withStep } from "./labels.js";
import { useLibrary } from "./library-calls.js";
import { reachesLabel, select, store, whole } from "./memory.js";
import { ANY_ELEMENT, FIELD } from "./places.js";
import { bitOf, type Labelled, type Run, STATICS, WEAK } from "./run.js";
import type { State } from "./state.js";
import { bothProofs, join, mapLabels, testOf, UNKNOWN, type Value, withLabels } from "./values.js";

const INPUTS: ReadonlySet<Kind> = new Set(["remote", "archive", "local", "library"]);

/** A truth value remembers what was known where it was settled, for whoever tests it later. */
export function settled(state: State, value: Value): Value {
  if (state.proofs.size === 0 && !value.test) return value;
  const { ifTrue, ifFalse, falseAt } = testOf(value);
  const test = {
    ifTrue: ifTrue && bothProofs(state.proofs, ifTrue),
    ifFalse: ifFalse && bothProofs(state.proofs, ifFalse),
    falseAt,
  };
  return { ...value, test };
}

export function noted(run: Run, value: Value, say: () => string): Value {
  if (value.labels.length === 0) return value;
  const step = run.step(say());
  return mapLabels(value, (label) => withStep(label, step));
}

function named(run: Run, state: State, name: string, value: Value): Value {
  if (run.subject.entry) for (const checker of run.world.checkers) checker.onName?.(run, state, name, value);
  return noted(run, value, () => `It goes into \`${name}\`.`);
}

function located(run: Run, state: State, address: Operand): [Value, string] {
  if (address.op === "field") return [evaluate(run, state, address.base), FIELD + address.field.name];
  if (address.op === "global") return [staticHolder(run, address.global.id), FIELD + address.global.name];
  if (address.op !== "element") return [UNKNOWN, ANY_ELEMENT];
  return [evaluate(run, state, address.base), stepTo(evaluate(run, state, address.index))];
}

/** Gives false if the path ends here. */
export function execute(run: Run, state: State, instruction: Instruction): boolean {
  run.at = instruction;
  if (instruction.op === "set") {
    const { name, type } = run.subject.procedure.registers[instruction.to];
    const given = evaluate(run, state, instruction.value);
    const value = type.bits === 1 ? settled(state, given) : given;
    state.variables[run.slots[instruction.to]] =
      name === undefined || name[0] === "$" ? value : named(run, state, name, value);
  } else if (instruction.op === "load") {
    const { address, type } = instruction;
    if (address.op === "field" && address.field === CLASS) return true;
    const [holder, step] = located(run, state, address);
    const field = address.op === "field" ? address.field : address.op === "global" ? address.global : undefined;
    const initial = field && run.world.initialOf(field);
    const held = select(state, holder, step, initial);
    // Any call may have changed a number that was stored.
    const value =
      held.number === undefined || held.number === initial?.number
        ? held
        : { ...held, number: undefined, test: undefined };
    const isCharacter = address.op === "element" && type.bits === 16 && !type.isSigned;
    const index = isCharacter && address.index.op === "register" ? address.index.register : "";
    const read = isCharacter && value.number === undefined ? select(state, holder, `${CHARACTER} ${index}`) : value;
    // What is picked by chance is as predictable as the chance.
    const chance = address.op === "element" ? evaluate(run, state, address.index).labels.filter(isMark) : NO_LABELS;
    run.temporaries[instruction.to] = withLabels(read, united(read.labels, chance));
  } else if (instruction.op === "store") {
    const [holder, step] = located(run, state, instruction.address);
    const value = evaluate(run, state, instruction.value);
    const isNamed = step[0] === FIELD && !step.includes(" ");
    store(state, holder, step, isNamed ? named(run, state, step.slice(1), value) : value);
  } else if (instruction.op === "call") {
    const result = call(run, state, instruction);
    if (!result) return false;
    if (instruction.to !== undefined) run.temporaries[instruction.to] = result;
  }
  return true;
}

function call(run: Run, state: State, instruction: Call): Value | undefined {
  const { callee } = instruction.callee as Operand & { op: "function" };
  const given = instruction.arguments.map(({ value, isHarmless }) => {
    const own = evaluate(run, state, value);
    return isHarmless && own.labels.length > 0 ? withLabels(own, own.labels.filter(isMark)) : own;
  });
  if (callee instanceof LibraryMethod) return useLibrary(run, state, callee, instruction, given);
  const statics: Value = { places: [...run.staticPlaces()], labels: NO_LABELS };
  const bitsOf = (has: (value: Value) => boolean | undefined): Labelled =>
    given.reduce((bits, value, at) => (has(value) ? bits | bitOf(at) : bits), 0);
  const inherited = run.subject.labelled & STATICS;
  const marked =
    bitsOf((value) => reachesLabel(state, value, Boolean)) |
    (reachesLabel(state, statics, Boolean) ? STATICS : inherited);
  const isInput = ({ kind }: Label): boolean => (kind ? INPUTS.has(kind) : !(run.subject.labelled & WEAK));
  const isStrong =
    marked !== 0 &&
    ([...given, statics].some((value) => reachesLabel(state, value, isInput)) ||
      (inherited && !(run.subject.labelled & WEAK)));
  const labelled = marked && !isStrong ? marked | WEAK : marked;
  const literals = bitsOf(({ isLiteral, number }) => isLiteral && number === undefined);
  if (run.subject.entry && labelled && callee instanceof DeclaredCallee) {
    const { parameters } = callee.method.syntax;
    for (const [at, value] of given.slice(given.length - parameters.length).entries())
      for (const checker of value.labels.length > 0 ? run.world.checkers : [])
        checker.onName?.(run, state, parameters[at].name, value);
  }
  const targets = instruction.dispatch?.targets() ?? [];
  const hasBody = targets.length > 0 || callee.definition() !== undefined;
  const [first, ...others] = targets.length > 0 ? targets : [callee];
  const unfollowed = (): Value => guessed(run, state, given, labelled !== 0 && hasBody);
  const enter = (target: Callee, within: State): Value | undefined => {
    const summary = run.world.summaryOf(target, labelled, literals);
    run.isCut ||= Boolean(isStrong) && (summary ? summary.isCut : hasBody);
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
  return result && result.places.length === 0 && result.number === undefined
    ? { ...result, places: [run.newPlace()] }
    : result;
}

function isUnsupported(callee: Callee): boolean {
  const body = callee instanceof DeclaredCallee ? callee.definition() : undefined;
  return ["UnsupportedOperationException", "NotImplementedException"].some((name) => body?.mentions(name));
}

/** The result of a body that is not followed may hold what it was given. An interface with no body gives its own data. */
function guessed(run: Run, state: State, given: readonly Value[], mayPass: boolean): Value {
  const labels = mayPass ? given.flatMap((value) => whole(state, value)).filter(({ kind }) => kind !== "unsafe") : [];
  const origin = `(${run.at.site.line}:${run.at.site.column}`;
  const doubted = labels.map((label) => changed(label, { origin: label.origin.child(origin), doubt: label.doubt + 2 }));
  return { places: [run.newPlace()], labels: united(NO_LABELS, doubted) };
}
