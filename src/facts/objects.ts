import type { Creation, Expression } from "../code/source/syntax.js";
import { type Argument, evaluateArguments, type Invocation, inputsOf } from "./calls.js";
import { Cell } from "./cell.js";
import { startEmpty } from "./collections.js";
import { applyRule } from "./effects.js";
import { evaluate } from "./evaluate.js";
import * as F from "./flags.js";
import { follow } from "./follow.js";
import type { Frame } from "./frame.js";
import { allocate, handOn, release } from "./lifetimes.js";
import { disturb, pointeeOf, pollute, targetsOf } from "./memory.js";
import { evaluateHeld } from "./names.js";
import { product } from "./ranges.js";
import { numberTypeOf, recordOf, simpleName, sizeOfType } from "./types.js";
import { Use } from "./uses.js";
import { derived, pointerTo, unknown, type Value } from "./value.js";

/** `new`. */
export function create(frame: Frame, { type, arguments: expressions }: Creation): Value {
  const name = simpleName(type.base);
  if (frame.isJava) {
    const object = new Cell("heap", name);
    const made =
      type.dimensions > 0 ? fillArray(frame, object, expressions) : construct(frame, object, name, expressions);
    const reference = made?.targets ? made.copy() : pointerTo(object, F.RESULT);
    reference.type = name;
    return reference;
  }
  const element = { ...type, dimensions: 0 };
  const isPlain = numberTypeOf(frame, element) !== undefined || recordOf(frame, element)?.isPlain === true;
  const isValued = expressions.length > (type.dimensions > 0 ? 1 : 0);
  const count =
    type.dimensions > 0 && expressions.length > 0 ? evaluate(frame, expressions[expressions.length - 1]) : undefined;
  const size = sizeOfType(frame, element);
  const block = allocate(frame, {
    by: "new",
    storage: "heap",
    size: count && (size ? product(count, size) : derived(count)),
    isSet:
      !isPlain ||
      isValued ||
      type.dimensions === 0 ||
      frame.source.tokens[(expressions.at(-1)?.last ?? 0) + 2]?.text !== ";",
    mayFail: false,
    // An object that is given arguments, such as its parent, often registers itself with them.
    isOwned: isPlain || !isValued,
  });
  if (type.dimensions === 0 && !isPlain) construct(frame, pointeeOf(block), name, expressions);
  return block;
}

function fillArray(frame: Frame, array: Cell, expressions: readonly Expression[]): undefined {
  frame.analysis.state.set(array, unknown(0));
  for (const expression of expressions) {
    const value = evaluate(frame, expression);
    if (value.danger === F.NUMBER_DANGER) frame.note(Use.allocationSize, value);
    else
      pollute(
        frame,
        array,
        inputsOf(frame, { name: "", isUsed: true, values: [{ expression, value, cell: undefined }] }),
      );
  }
  return undefined;
}

/** Runs a constructor on a new object. A library's rule may give another object in its place. */
export function construct(
  frame: Frame,
  object: Cell,
  name: string,
  given: readonly (Expression | Argument)[],
): Value | undefined {
  const { state, library } = frame.analysis;
  const values = given.flatMap((item) => ("kind" in item ? evaluateArguments(frame, [item]) : [item]));
  const receiver = pointerTo(object);
  const call: Invocation = { name: `new ${name}`, values, receiver, isUsed: true };
  const blank = unknown(0)
    .withFlags(state.get(object).flags & F.LIFE)
    .copy();
  [blank.type, blank.trail] = [name, state.get(object).trail];
  frame.analysis.state.clearParts(object);
  frame.analysis.state.set(object, blank);
  const rule = library.method(name, "new");
  if (!rule && follow(frame, call, name, [name], object, true, true)) return undefined;
  if (values.length === 0 && library.isContainer(name)) startEmpty(frame, object);
  for (const { value } of values) {
    handOn(frame, value);
    if (!frame.isJava) for (const target of targetsOf(value)) disturb(frame, target);
  }
  const made = rule ? applyRule(frame, call, rule) : inputsOf(frame, call);
  if (!made.targets)
    pollute(frame, object, made.danger ? made.withTrail(frame.event("assigned", `a new ${name}`, made.trail)) : made);
  const content = frame.analysis.state
    .get(object)
    .withFlags(rule?.unsafe ? F.UNSAFE : 0)
    .copy();
  content.text = frame.isJava ? values[0]?.value.text : undefined;
  if (rule?.unsafe && !content.danger) content.trail = frame.event("created", name);
  frame.analysis.state.set(object, content);
  return made;
}

function runDestructor(frame: Frame, object: Cell): void {
  const { type } = frame.analysis.state.get(object);
  if (type)
    follow(
      frame,
      { name: `~${type}`, values: [], receiver: pointerTo(object), isUsed: true },
      `~${type}`,
      [type],
      object,
      true,
      true,
    );
}

/** `delete`. */
export function destroy(frame: Frame, operand: Expression): void {
  const { value, cell } = evaluateHeld(frame, operand);
  for (const object of value.targets ?? [])
    if (!(frame.analysis.state.get(object).flags & F.FREED)) runDestructor(frame, object);
  release(frame, value, cell, "delete");
}

/** Call as a function ends. */
export function finishObjects(frame: Frame): void {
  for (const object of new Set(frame.objects)) runDestructor(frame, object);
}
