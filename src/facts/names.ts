import type { Declared } from "../code/source/outline.js";
import type { Expression, Name, SourceFunction } from "../code/source/syntax.js";
import { isCapitalised } from "../code/source/tokens/declarations.js";
import type { SourceUnit } from "../code/source/unit.js";
import type { Cell } from "./cell.js";
import { evaluate } from "./evaluate.js";
import * as F from "./flags.js";
import { Frame } from "./frame.js";
import { load, sourceOf } from "./memory.js";
import { numberIn } from "./numbers.js";
import { product } from "./ranges.js";
import type { Found } from "./surroundings.js";
import { elementOf, sizeOfType } from "./types.js";
import { either, exactly, NOTHING, pointerTo, textOf, unknown, type Value } from "./value.js";

const DEEPEST_EXPANSION = 8;
const LONGEST_MACRO = 40;

/** The value of a name that is no local: a macro, a constant, a function, a global or a field. */
export function evaluateName(frame: Frame, name: Name): Value {
  const { library, surroundings } = frame.analysis;
  const { text } = name;
  if (text === "this" || text === "super") return pointerTo(frame.self, F.OUTSIDE);
  const captured = frame.isExpansion ? capturedCell(frame, text) : undefined;
  if (captured) return load(frame, captured);
  const known = library.constant(text);
  if (known) return constantValue(frame, known, text);

  const macros = frame.isJava ? undefined : surroundings.macro(text, frame.unit);
  if (macros && !macros.macros[0].parameters) {
    const values = macros.macros.map(({ body }) =>
      body.length <= LONGEST_MACRO ? expand(frame, macros.unit, body) : undefined,
    );
    if (values.every((value) => value !== undefined)) return values.reduce(either);
  }
  const found = surroundings.variable(text, frame.source.owners, frame.unit);
  const fixed = found && fixedValueOf(frame, found);
  if (fixed) return fixed;
  if (
    !found &&
    !frame.isJava &&
    !isCapitalised(text) &&
    surroundings.hasFunction(text, frame.source.owners, frame.unit)
  ) {
    const pointer = textOf(text);
    pointer.type = "function";
    return pointer;
  }
  return load(frame, cellOfName(frame, text), name);
}

export function constantValue(frame: Frame, known: number | "local", name: string): Value {
  if (known !== "local") return exactly(known);
  const value = unknown(F.LOCAL);
  value.danger = F.ALL_DANGERS;
  value.trail = frame.event("local", name);
  return value;
}

/** A macro's text sees the variables of the function that uses it. */
function capturedCell({ host }: Frame, name: string): Cell | undefined {
  let latest: Cell | undefined;
  host.analysis.effort.spend(host.cells.size >> 2);
  for (const [variable, cell] of host.cells) if (variable.name === name) latest = cell;
  return latest;
}

/** The value of a variable that nothing in the project changes. */
export function fixedValueOf(frame: Frame, { declared, unit }: Found): Value | undefined {
  if (!declared.value || (declared.type.dimensions > 0 && !frame.isJava && declared.value.length > 1)) return undefined;
  if (!declared.isConstant && frame.analysis.surroundings.isAssigned(declared.name, unit)) return undefined;
  const isObject = declared.value[0] === "new" || declared.value[0] === "{";
  const value = isObject ? undefined : expand(frame, unit, declared.value, declared.owner);
  if (value && (value.isExact || value.text !== undefined)) return value.trail ? value.withTrail(undefined) : value;
  return undefined;
}

/** Evaluates a macro's or an initialiser's tokens. Undefined if they are no expression. */
export function expand(
  frame: Frame,
  unit: SourceUnit,
  words: readonly string[],
  owner: string = "",
  bind?: { readonly names: readonly string[]; readonly cells: readonly Cell[] },
): Value | undefined {
  if (words.length === 1 && /^\d/.test(words[0])) {
    const number = numberIn(words[0]);
    return Number.isNaN(number) ? undefined : exactly(number);
  }
  if (frame.depth - frame.host.depth >= DEEPEST_EXPANSION || frame.analysis.fuel-- < -LONGEST_MACRO * 1000)
    return undefined;
  const source = frame.analysis.surroundings.expression(words, bind?.names ?? [], owner);
  const expression = source && expressionOf(source);
  if (!source || !expression) return undefined;
  const inner = new Frame(frame.analysis, source, unit, frame.self, frame, true);
  for (const [at, { variable }] of source.parameters.entries())
    if (bind?.cells[at]) inner.cells.set(variable, bind.cells[at]);
  const value = evaluate(inner, expression);
  return value === NOTHING ? undefined : value;
}

function expressionOf({ body, parse }: SourceFunction): Expression | undefined {
  const [statement] = body.body;
  return parse === "full" && statement?.kind === "return" ? statement.value : undefined;
}

/** The cell of a global, or of a field of the function's own object. */
export function cellOfName(frame: Frame, name: string): Cell {
  const { analysis } = frame;
  const captured = frame.isExpansion ? capturedCell(frame, name) : undefined;
  if (captured) return captured;
  const found = analysis.surroundings.variable(name, frame.source.owners, frame.unit);
  const isShared = found ? found.declared.isStatic : isCapitalised(name);
  return described(frame, (isShared ? analysis.world : frame.self).child(name), found?.declared);
}

export function staticCell(frame: Frame, owner: string, name: string): Cell {
  return described(
    frame,
    frame.analysis.world.child(name),
    frame.analysis.surroundings.variable(name, [owner], frame.unit)?.declared,
  );
}

function described(frame: Frame, cell: Cell, declared: Declared | undefined): Cell {
  if (cell.type || cell.inheritedFrom) return cell;
  cell.type = declared?.type;
  if (declared && !frame.isJava) cell.size = bufferSizeOf(frame, declared);
  if (cell.size) cell.origin = frame.event("buffer", cell.name);
  const created = declared?.value?.[0] === "new" ? declared.value[declared.value.indexOf("(") - 1] : undefined;
  if (!created && !isCapitalised(cell.name)) return cell;
  // A name in capitals is a constant whose value is out of sight.
  const value = unknown(created ? F.OUTSIDE : F.CONSTANT).withFlags(0, F.UNTESTED);
  value.type = created;
  value.form = { symbol: cell, scale: 1, shift: 0 };
  cell.initial = value;
  cell.inheritedFrom = frame.analysis.state.get(cell.parent as Cell);
  return cell;
}

/** The size in bytes of an array that is declared outside the function. */
export function bufferSizeOf(frame: Frame, { type, size }: Declared): Value | undefined {
  const count = size && frame.unit && type.dimensions > 0 ? expand(frame, frame.unit, size) : undefined;
  const element = sizeOfType(frame, elementOf(type));
  // Arrays of one element or none end structs whose blocks are longer.
  return count && element && !(count.isExact && count.low <= 1) ? product(count, element) : undefined;
}

/** In Java, the class that `Math` or `java.lang.Math` names. */
export function classNamedBy(frame: Frame, expression: Expression): string | undefined {
  const name = expression.kind === "name" ? expression.text : expression.kind === "member" ? expression.field : "";
  if (!/^[A-Z]/.test(name) || (name.includes("_") && isCapitalised(name))) return undefined;
  let root = expression;
  while (root.kind === "member") root = root.object;
  if (root.kind !== "name" || root.variable || root.text === "this") return undefined;
  if (expression.kind === "member") {
    const outer = classNamedBy(frame, expression.object);
    const isField =
      outer !== undefined && (isCapitalised(name) || frame.analysis.surroundings.variable(name, [outer], frame.unit));
    return isField ? undefined : name;
  }
  return frame.analysis.surroundings.variable(name, frame.source.owners, frame.unit) ? undefined : name;
}

/** Evaluates an expression, and gives the cell that its value came from as well. */
export function evaluateHeld(
  frame: Frame,
  expression: Expression,
): { expression: Expression; value: Value; cell: Cell | undefined } {
  const value = evaluate(frame, expression);
  return { expression, value, cell: sourceOf(frame, value) };
}
