/** Loops over a range, and structured bindings. */
import { INT, type Operand, type Site } from "../instructions.js";
import type { Builder } from "./builder.js";
import { callLibrary, plainArgument } from "./emit-calls.js";
import { scratchBuilder } from "./evaluate.js";
import { layoutOfType } from "./layout.js";
import { lowerDeclaration } from "./lower-declarations.js";
import { lower, pointedTo } from "./lower-expressions.js";
import { callMember, callOperator } from "./lower-methods.js";
import { destroy } from "./lower-objects.js";
import { combine, truthOf } from "./lower-operators.js";
import { here, inScope, lowerStatement, withLoopTargets } from "./lower-statements.js";
import { number, ONE } from "./operands.js";
import type { RecordDefinition, Variable } from "./symbols.js";
import type { Expression, RangeLoop } from "./syntax.js";
import { isClass, referenceTo, scalarOf, type Type, UNKNOWN } from "./types.js";
import type { Unit } from "./unit.js";
import { addressOf, elementAt, fieldOf, inMemory, read, storageOf, unknownValue, type Value, write } from "./values.js";

function boundOf(b: Builder, range: Value, name: "begin" | "end", site: Site): Value {
  return read(b, callMember(b, inMemory(addressOf(b, range, site), range.type), name, [], site, {}), site);
}

function current(b: Builder, iterator: Value, site: Site): Value {
  if (isClass(iterator.type)) return callOperator(b, "*", [iterator], site);
  return iterator.type.kind === "unknown" ? unknownValue(b, referenceTo(UNKNOWN), site) : pointedTo(iterator);
}

export function elementTypeOf(range: Expression, unit: Unit, record: RecordDefinition | undefined): Type {
  const b = scratchBuilder(unit, record);
  if (range.kind === "list") return range.items.length > 0 ? read(b, lower(b, range.items[0]), range.at).type : UNKNOWN;
  return current(b, boundOf(b, lower(b, range), "begin", range.at), range.at).type;
}

function advance(b: Builder, iterator: Value, site: Site): void {
  const { type, operand } = iterator;
  if (isClass(type)) callOperator(b, "++", [iterator], site);
  else if (operand.op === "register" && type.kind !== "unknown") {
    const value =
      type.kind === "pointer"
        ? elementAt(b, operand, ONE, type.to)
        : callLibrary(b, "std::iterator::operator++", [plainArgument(b, iterator, site)], type, site).operand;
    b.emit({ op: "set", site, to: operand.register, value, step: 1 });
  }
}

function isUnfinished(b: Builder, iterator: Value, last: Value, site: Site): Operand {
  if (iterator.type.kind === "unknown") return { op: "unknown", type: INT };
  return truthOf(
    b,
    isClass(iterator.type)
      ? callOperator(b, "!=", [iterator, last], site)
      : combine(b, iterator.type.kind === "pointer" ? "<" : "!=", iterator, last, site),
    site,
  );
}

export function lowerRangeLoop(b: Builder, { element, range, body, at }: RangeLoop): void {
  inScope(b, at, () => {
    const alive = b.temporaries.length;
    const object = lower(b, range);
    const first = boundOf(b, object, "begin", range.at);
    const last = boundOf(b, object, "end", range.at);
    for (const { address, type } of b.temporaries.splice(alive))
      b.defer({ run: (site) => destroy(b, inMemory(address, type), site, true) });
    const iterator = isClass(first.type)
      ? first
      : { type: first.type, operand: b.keep(first.operand, scalarOf(first.type), at) };
    const [head, start, next, end] = [b.newBlock(), b.newBlock(), b.newBlock(), b.newBlock()];
    // A list in braces is never empty.
    if (range.kind === "list") b.jump(start, at);
    b.start(head, at);
    b.branch(isUnfinished(b, iterator, last, at), start, end, at, true);
    b.start(start, at);
    withLoopTargets(b, here(b, end), here(b, next), () =>
      inScope(b, at, () => {
        lowerDeclaration(b, element, current(b, iterator, element.at));
        lowerStatement(b, body);
      }),
    );
    b.start(next, at);
    advance(b, iterator, at);
    b.jump(head, at);
    b.start(end, at);
  });
}

const MAX_BINDINGS = 16;

export function bindingTypes(type: Type, unit: Unit): readonly Type[] {
  if (type.kind === "array") return new Array(MAX_BINDINGS).fill(type.of);
  return type.kind === "standard" ? type.arguments : layoutOfType(type, unit).slots.map((slot) => slot.type);
}

export function bindParts(b: Builder, whole: Value, bindings: readonly Variable[], site: Site): void {
  const { type } = whole;
  const object = inMemory(addressOf(b, whole, site), type);
  const { slots } = layoutOfType(type, b.unit);
  bindings.forEach((binding, index) => {
    const name = slots[index]?.field.name ?? ["first", "second"][index] ?? String(index);
    const address =
      type.kind === "array"
        ? elementAt(b, object.operand, number(index), type.of)
        : fieldOf(b, object, name, site).operand;
    write(b, storageOf(b, binding), address, site);
  });
}
