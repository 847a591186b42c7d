import { convert } from "./arithmetic.js";
import { checkScan, copyBytes, copyString, fill, format, lengthOf, overwrite, readString, touch } from "./buffers.js";
import { type Argument, checkSet, type Invocation, inputsOf } from "./calls.js";
import { Cell } from "./cell.js";
import { applyStep } from "./collections.js";
import * as F from "./flags.js";
import { type Frame, originOf } from "./frame.js";
import { dangerBits } from "./library.js";
import { allocate, checkFreed, handOn, release } from "./lifetimes.js";
import { disturb, pointeeOf, pollute, store, taintOf, targetsOf } from "./memory.js";
import { product, sum } from "./ranges.js";
import { resultOf, textBehind } from "./results.js";
import type { Rule } from "./rules.js";
import { Use } from "./uses.js";
import { exactly, pointerTo, tainted, unknown, type Value } from "./value.js";

type Subject = NonNullable<Rule["into"]>;

const ORIGIN_FLAGS = { remote: F.REMOTE, local: F.LOCAL, random: F.RANDOM, decoded: F.DECODED } as const;

function argumentsAt({ values }: Invocation, subject: Subject): readonly Argument[] {
  if (subject === "this") return [];
  if (Array.isArray(subject)) return subject.flatMap((at) => values[at] ?? []);
  return typeof subject === "number" ? values.slice(subject, subject + 1) : values.slice(Number.parseInt(subject, 10));
}

function valuesAt(call: Invocation, subject: Subject): Value[] {
  return subject === "this"
    ? call.receiver
      ? [call.receiver]
      : []
    : argumentsAt(call, subject).map(({ value }) => value);
}

/** Does what a library's rule says of a call, and gives the call's result. */
export function applyRule(frame: Frame, call: Invocation, rule: Rule): Value {
  const filled = rule.into === undefined ? [] : argumentsAt(call, rule.into);
  for (const argument of call.values) if (!filled.includes(argument)) checkSet(frame, argument, true);
  if (rule.sinks) checkSinks(frame, call, rule.sinks);
  checkConfiguration(frame, call, rule);
  if (!frame.isJava) touchMemory(frame, call, rule);
  if (rule.exits) frame.analysis.hasStopped = true;
  if (rule.collection && call.receiver) {
    return applyStep(
      frame,
      rule.collection,
      pointeeOf(call.receiver),
      call.values.map(({ value }) => value),
    );
  }
  if (rule.mutates && call.receiver) {
    pollute(frame, pointeeOf(call.receiver), inputsOf(frame, call));
    const content = frame.analysis.state.get(pointeeOf(call.receiver));
    if (content.text !== undefined)
      frame.analysis.state.set(pointeeOf(call.receiver), Object.assign(content.copy(), { text: undefined }));
    return call.receiver;
  }
  const isTrusted = rule.trusts?.some((start) => call.values[0]?.value.text?.startsWith(start));
  if (isTrusted) return unknown(F.RESULT);
  const input = rule.source ? inputFrom(frame, call, rule.source) : undefined;
  for (const argument of filled) receive(frame, argument, input ?? inputsOf(frame, call));
  const result = rule.allocates
    ? allocateBy(frame, call, rule)
    : resultOf(frame, call, rule, filled.length > 0 ? undefined : input);
  return finished(frame, call, rule, result);
}

function inputFrom(frame: Frame, call: Invocation, source: keyof typeof ORIGIN_FLAGS): Value {
  const input = unknown(ORIGIN_FLAGS[source]);
  frame.note(Use.source, input);
  if (source === "decoded") return tainted(input, inputsOf(frame, call));
  input.danger = source === "random" ? F.NUMBER_DANGER : F.ALL_DANGERS;
  input.trail = frame.event(source, call.shown ?? call.name);
  return input;
}

/** A call writes to an argument: through it if it is a pointer, and otherwise to the variable itself. */
function receive(frame: Frame, { value, cell }: Argument, input: Value): void {
  const isPointer = value.targets || (cell?.type ? cell.type.pointers > 0 || frame.isJava : !(value.flags & F.UNSET));
  if (frame.isJava) pollute(frame, pointeeOf(value), input);
  else if (isPointer)
    overwrite(frame, value, value.targets?.[0].size ? input : convert(frame, input, value.targets?.[0].type), true);
  else if (cell) store(frame, cell, convert(frame, input, cell.type));
}

function checkSinks(frame: Frame, call: Invocation, sinks: NonNullable<Rule["sinks"]>): void {
  for (const [danger, subject] of Object.entries(sinks) as [Exclude<F.Danger, "number">, Subject][]) {
    for (const given of valuesAt(call, subject)) {
      if (given.text !== undefined || given.isExact) continue;
      const value = taintOf(frame, given);
      frame.note(Use.sink, value);
      // A parameter that is passed on whole is the caller's business. Joined to text, it is taken for mere data.
      const isJoined = (value.flags & (F.PARAMETER | F.CONSTANT | F.UNTRUSTED)) === (F.PARAMETER | F.CONSTANT);
      if (value.danger & F.dangerBit(danger)) {
        if (danger === "path" && frame.warningsBehind(danger, value).length > 0) continue;
        frame.warn(
          danger,
          originOf(value),
          call.shown ?? call.name,
          [value.trail],
          value.flags & F.RESULT && frame.isJava ? "through unknown code" : "",
        );
      } else if (danger === "format" && value.flags & F.PARAMETER && call.values.at(-1)?.value === given) {
        frame.warn(danger, "unchecked", call.name, [], "no arguments");
      } else if (isJoined) {
        frame.warn(danger, "unchecked", call.name, [value.trail], "joined to text");
      }
    }
  }
}

function checkConfiguration(frame: Frame, call: Invocation, { algorithm, flaw, secures, needsSecured }: Rule): void {
  const { state, library } = frame.analysis;
  // An object whose class is known only from its variable may be of a safer subclass.
  const doubt =
    call.receiver && !call.receiver.type ? (call.receiver.flags & F.PARAMETER ? "unchecked" : "possible") : undefined;
  if (flaw) frame.warn(flaw, doubt ?? "certain", call.shown ?? call.name, []);
  const [first] = call.values;
  const named = algorithm && first ? textBehind(frame, first.value) : undefined;
  if (algorithm && named !== undefined && library.isWeak(algorithm, named)) {
    const passed = frame.call === 0 ? undefined : frame.caller?.event("constant", `The algorithm is ${named}`);
    frame.warn(`weak-${algorithm}`, "certain", `${call.shown ?? call.name}("${named}")`, [passed]);
  }
  const switchedOff =
    typeof secures === "number" && call.values[secures]?.value.isExact && call.values[secures].value.low === 0;
  for (const object of secures !== undefined && call.receiver ? targetsOf(call.receiver) : []) {
    state.set(object, state.get(object).withFlags(switchedOff ? F.UNSAFE : 0, switchedOff ? 0 : F.UNSAFE));
  }
  for (const value of needsSecured ? valuesAt(call, needsSecured.of) : []) {
    const isUnsafe = targetsOf(value).some((object) => state.get(object).flags & F.UNSAFE);
    if (isUnsafe && needsSecured) frame.warn(needsSecured.flaw, "certain", call.name, [pointeeOf(value).origin]);
  }
}

function touchMemory(frame: Frame, call: Invocation, rule: Rule): void {
  const { values } = call;
  const freed = rule.frees === undefined ? undefined : values[rule.frees];
  if (freed) release(frame, freed.value, freed.cell, call.name);
  else if (rule.copies) copyBytes(frame, call, rule, rule.copies);
  else if (rule.copiesString) copyString(frame, call, rule, rule.copiesString);
  else if (rule.fills) fill(frame, call, rule, rule.fills);
  else if (rule.formats) format(frame, call, rule, rule.formats);
  else touchArguments(frame, call, rule);
}

/** A pointer that the rule says nothing of may be written through. */
function touchArguments(frame: Frame, call: Invocation, rule: Rule): void {
  const { values } = call;
  if (rule.scans !== undefined) checkScan(frame, call, rule, rule.scans);
  if (rule.writes) touch(frame, call, rule, rule.writes, true);
  if (rule.reads) touch(frame, call, rule, rule.reads, false);
  for (const at of rule.strings ?? []) if (values[at]) readString(frame, call, values[at], rule.wide);
  if (rule.allocates || rule.collection || (rule.value && rule.value !== "number")) return;
  for (const [at, { value, expression }] of values.entries()) {
    checkFreed(frame, value, expression);
    const isOnlyRead = rule.strings?.includes(at) || rule.reads?.at === at || rule.sinks;
    if (!isOnlyRead) for (const target of targetsOf(value)) disturb(frame, target);
  }
}

function allocateBy(frame: Frame, call: Invocation, { allocates = {}, mayFail = false, wide }: Rule): Value {
  const { size: factors, duplicates, resizes, zeroed, stack, managed } = allocates;
  const original = duplicates === undefined ? undefined : call.values[duplicates]?.value;
  const sizes = [factors ?? []].flat().flatMap((at) => call.values[at]?.value ?? []);
  const length = original && sizes.length === 0 ? lengthOf(frame, original, wide) : undefined;
  const size = length
    ? product(sum(length, exactly(1)), exactly(wide ? 4 : 1))
    : sizes.length > 0
      ? sizes.reduce(product)
      : undefined;
  const old = resizes === undefined ? undefined : call.values[resizes];
  if (old) handOn(frame, old.value);
  const isSet = zeroed === true || original !== undefined || old !== undefined;
  const block = allocate(frame, {
    by: call.name,
    storage: stack ? "frame" : "heap",
    size,
    isSet,
    mayFail,
    isOwned: !stack && !managed,
  });
  const source = original ?? old?.value;
  if (source) pollute(frame, pointeeOf(block), taintOf(frame, source));
  if (old?.cell && old.value.flags & F.NONZERO) pointeeOf(block).resizes = old.cell;
  return block;
}

function finished(frame: Frame, call: Invocation, rule: Rule, given: Value): Value {
  if (!rule.sanitises && !rule.returns && !rule.unsafe && !(rule.mayFail && !rule.allocates)) return given;
  const isNew = rule.unsafe && !call.name.startsWith("new ");
  const result = isNew ? unsafeObject(frame, call) : given.copy();
  if (rule.unsafe && call.receiver) pointeeOf(call.receiver).origin = frame.event("created", call.name);
  if (rule.sanitises) {
    frame.note(Use.sanitiser, result);
    result.danger &= ~dangerBits(rule.sanitises);
    result.trail = result.danger ? frame.event("sanitised", call.name, result.trail) : undefined;
  }
  if (rule.mayFail) {
    result.flags |= F.MAY_FAIL | F.NO_ZERO_TEST;
    result.trail ??= frame.event("may fail", call.name);
  }
  result.type = rule.returns ?? result.type;
  return result;
}

function unsafeObject(frame: Frame, { name, shown = name }: Invocation): Value {
  const object = new Cell("heap", name);
  object.origin = frame.event("created", shown);
  frame.analysis.state.set(object, unknown(0).withFlags(F.UNSAFE));
  return pointerTo(object, F.RESULT);
}
