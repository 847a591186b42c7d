import { lengthOf } from "./buffers.js";
import { type Invocation, inputsOf } from "./calls.js";
import { Cell } from "./cell.js";
import * as F from "./flags.js";
import type { Frame } from "./frame.js";
import { pointeeOf, pollute, taintOf, targetsOf } from "./memory.js";
import { larger, magnitude, product, smaller } from "./ranges.js";
import type { Rule } from "./rules.js";
import { between, derived, either, exactly, pointerTo, textOf, unknown, type Value } from "./value.js";

/** A constant string's text, or the name of the file that a stream reads. */
export function textBehind(frame: Frame, value: Value): string | undefined {
  const [object] = targetsOf(value);
  return value.text ?? (object && frame.analysis.state.get(object).text);
}

/** The value that a library call gives. `input` is what it reads from outside, if it does. */
export function resultOf(frame: Frame, call: Invocation, rule: Rule, input: Value | undefined): Value {
  const values = call.values.map(({ value }) => value);
  const [first = unknown(F.RESULT), second = first] = values;
  const constant =
    frame.isJava && call.receiver?.text !== undefined ? onConstant(call.receiver.text, call.name, values) : undefined;
  if (constant) return constant;
  switch (rule.value) {
    case "same":
    case "wraps":
      return rule.value === "same" || first.targets ? first : inputsOf(frame, call);
    case "number":
      return numberFrom(input ?? inputsOf(frame, call), rule);
    case "length":
      return lengthOf(frame, first, rule.wide);
    case "size":
      return between(0, Infinity, inputsOf(frame, call).flags & F.ORIGINS).withFlags(
        F.NO_UPPER | F.NO_ZERO_TEST | F.MEASURED,
      );
    case "count":
      return countFrom(call, rule);
    case "part":
      return derived(taintOf(frame, call.receiver ?? first));
    case "abs":
      return magnitude(first);
    case "sqrt":
      return first.isExact && first.low >= 0 ? exactly(Math.sqrt(first.low)).withFlags(F.FRACTIONAL) : derived(first);
    case "min":
    case "max":
      return (rule.value === "min" ? smaller : larger)(values.at(-2) ?? first, values.at(-1) ?? second);
    case "resource":
      return first.text === undefined ? derived(first) : first.withFlags(F.NO_ZERO_TEST);
    case "loads":
      return load(frame, call, first);
    case "property":
      return property(frame, call, first, values[1]);
    case "filter":
      // A pattern that drops everything outside a set of characters leaves only those.
      return /^(\[\^[\w -]+\]|\\[WD])[+*]?$/.test(first.text ?? "") ? unknown(F.RESULT) : inputsOf(frame, call);
    case "clean":
    case "failed":
    case "present":
      return unknown(F.RESULT);
    default:
      return input ?? (frame.isJava || rule.sanitises ? inputsOf(frame, call) : copiedTo(call, rule));
  }
}

/** `strcpy` and its kin give back their target. */
function copiedTo({ values }: Invocation, { copies, copiesString }: Rule): Value {
  const to = copies?.to ?? (copiesString?.count === undefined || copiesString.pads ? copiesString?.to : undefined);
  return (to === undefined ? undefined : values[to]?.value) ?? unknown(F.RESULT);
}

function numberFrom(text: Value, { range }: Rule): Value {
  const number = derived(text, F.NUMBER_DANGER);
  if (range) [number.low, number.high] = range;
  if (!number.danger) number.flags |= F.DECODED;
  return number;
}

/** How much a call has read: at most what it was asked for, or -1. */
function countFrom({ values }: Invocation, { writes }: Rule): Value {
  const factors = [writes?.count ?? []].flat().flatMap((at) => values[at]?.value ?? []);
  const asked = factors.length > 1 ? factors[1] : factors.reduce(product, exactly(1));
  const count = between(-1, factors.length > 0 && !asked.unit ? asked.high : Infinity, F.RESULT).withFlags(
    F.NO_ZERO_TEST,
  );
  count.limit = asked.form ?? asked.limit;
  return count;
}

/** `Properties.load`. */
function load(frame: Frame, { receiver }: Invocation, stream: Value): Value {
  if (receiver) {
    const table = pointeeOf(receiver);
    pollute(frame, table, taintOf(frame, stream));
    frame.analysis.state.set(
      table,
      Object.assign(frame.analysis.state.get(table).copy(), { text: textBehind(frame, stream) }),
    );
  }
  return unknown(F.RESULT);
}

/** `Properties.getProperty`. It reads the project's own file, where that can be found. */
function property(frame: Frame, call: Invocation, key: Value, fallback: Value | undefined): Value {
  const table = call.receiver && frame.analysis.state.get(pointeeOf(call.receiver));
  const entries = table?.text === undefined ? undefined : frame.analysis.surroundings.properties(table.text);
  const stored = key.text === undefined ? undefined : entries?.get(key.text);
  const value = table?.danger ? derived(table) : unknown(F.RESULT);
  if (!value.danger && (stored ?? fallback?.text) !== undefined) {
    // It can be configured otherwise, so it names an algorithm but decides no branch.
    const setting = new Cell("heap", "");
    frame.analysis.state.set(setting, textOf(stored ?? fallback?.text ?? ""));
    return pointerTo(setting, F.RESULT | F.NO_ZERO_TEST);
  }
  return fallback ? either(value, derived(fallback)) : value;
}

/** Java's methods on a constant string, for the conditions and algorithm names that they decide. */
function onConstant(text: string, name: string, [first, second]: readonly Value[]): Value | undefined {
  if (!first) {
    if (name === "length") return exactly(text.length);
    const changed = {
      toUpperCase: text.toUpperCase(),
      toLowerCase: text.toLowerCase(),
      trim: text.trim(),
      toString: text,
    };
    return Object.hasOwn(changed, name) ? textOf(changed[name as keyof typeof changed]) : undefined;
  }
  if (name === "charAt" && first.isExact && first.low < text.length) return exactly(text.charCodeAt(first.low));
  if (name === "equals" && first.text !== undefined) return exactly(Number(text === first.text));
  if (name === "substring" && first.isExact && (!second || second.isExact))
    return textOf(text.slice(first.low, second?.low));
  return undefined;
}
