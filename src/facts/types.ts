import type { Declared, RecordType } from "../code/source/outline.js";
import type { Expression, TypeName } from "../code/source/syntax.js";
import type { Cell } from "./cell.js";
import type { Frame } from "./frame.js";
import { classNamedBy } from "./names.js";
import { NUMBER_TYPES, type NumberType, promoted } from "./numbers.js";
import { exactly, type Value } from "./value.js";

const POINTER_BYTES = 8;
const simpleNames = new Map<string, string>();
const MOST_REMEMBERED_NAMES = 2000;

/** `List` for `java.util.List<String>`, and `inode` for `struct inode`. */
export function simpleName(base: string): string {
  let name = simpleNames.get(base);
  if (name === undefined) {
    if (simpleNames.size >= MOST_REMEMBERED_NAMES) simpleNames.clear();
    name = /[\w$]*$/.exec(base.replace(/<.*/s, ""))?.[0] ?? "";
    simpleNames.set(base, name);
  }
  return name;
}

export function isIndirect(type: TypeName | undefined): boolean {
  return type !== undefined && type.pointers + type.dimensions > 0;
}

/** What an array holds or a pointer points to. */
export function elementOf(type: TypeName | undefined): TypeName | undefined {
  if (!type || !isIndirect(type)) return undefined;
  return type.dimensions > 0
    ? reshaped(type, type.pointers, type.dimensions - 1)
    : reshaped(type, type.pointers - 1, 0);
}

function reshaped({ base, reference, constant }: TypeName, pointers: number, dimensions: number): TypeName {
  return { base, pointers, dimensions, reference, constant };
}

export function numberTypeOf(frame: Frame, type: TypeName | undefined): NumberType | undefined {
  if (!type || type.pointers + type.dimensions > 0) return undefined;
  return frame.analysis.surroundings.numberType(type.base);
}

export function numberIn(frame: Frame, cell: Cell): NumberType | undefined {
  cell.number ??= numberTypeOf(frame, cell.type) ?? (cell.type ? null : undefined);
  return cell.number ?? undefined;
}

export function recordOf(frame: Frame, type: TypeName | undefined): RecordType | undefined {
  return type && frame.analysis.surroundings.record(simpleName(type.base), frame.unit);
}

/** In bytes, or else as 1 of a unit that stands for the type. */
export function sizeOfType(frame: Frame, type: TypeName | undefined): Value | undefined {
  if (!type || type.base === "auto" || type.base === "") return undefined;
  if (type.dimensions === 0 && type.pointers > 0) return exactly(POINTER_BYTES);
  const size = exactly(type.base === "void" ? 1 : (numberTypeOf(frame, type)?.bytes ?? 1));
  if (type.dimensions > 0) size.unit = `${type.base}[]`;
  else if (type.base !== "void" && !numberTypeOf(frame, type)) {
    size.unit = recordOf(frame, type)?.name || simpleName(type.base);
  }
  return size;
}

export function fieldOf(frame: Frame, object: Expression, field: string): Declared | undefined {
  const isSelf = object.kind === "name" && object.text === "this";
  const owner = frame.isJava ? classNamedBy(frame, object) : undefined;
  if (owner) return frame.analysis.surroundings.variable(field, [owner], frame.unit)?.declared;
  return isSelf ? declarationOf(frame, field) : recordOf(frame, typeOf(frame, object))?.fields.get(field);
}

/** The declaration of a name that is no local. */
export function declarationOf(frame: Frame, name: string): Declared | undefined {
  return frame.analysis.surroundings.variable(name, frame.source.owners, frame.unit)?.declared;
}

/** An expression's type, as far as declarations in sight tell. */
export function typeOf(frame: Frame, expression: Expression): TypeName | undefined {
  switch (expression.kind) {
    case "name":
      return expression.variable?.type ?? declarationOf(frame, expression.text)?.type;
    case "cast":
    case "type":
      return expression.type;
    case "new":
      return frame.isJava ? expression.type : reshaped(expression.type, 1, 0);
    case "index":
      return elementOf(typeOf(frame, expression.object));
    case "member":
      return fieldOf(frame, expression.object, expression.field)?.type;
    case "update":
      return typeOf(frame, expression.operand);
    case "assignment":
      return typeOf(frame, expression.target);
    case "unary": {
      const type = expression.operator === "sizeof" ? undefined : typeOf(frame, expression.operand);
      if (expression.operator === "*") return elementOf(type);
      return expression.operator === "&" && type ? reshaped(type, type.pointers + 1, 0) : type;
    }
    case "binary": {
      const left =
        expression.operator === "+" || expression.operator === "-" ? typeOf(frame, expression.left) : undefined;
      return isIndirect(left) ? left : undefined;
    }
    default:
      return undefined;
  }
}

/** The type of number that an expression gives, if that is known. */
export function arithmeticTypeOf(frame: Frame, expression: Expression): NumberType | undefined {
  if (expression.kind === "literal") {
    if (expression.type !== "number") return undefined;
    if (/^[^x]*[.e]/i.test(expression.text)) return NUMBER_TYPES.f64;
    return NUMBER_TYPES[`${/u/i.test(expression.text) ? "u" : "i"}${/l|\w{11}/i.test(expression.text) ? 64 : 32}`];
  }
  if (expression.kind === "unary" && expression.operator === "sizeof") return NUMBER_TYPES.u64;
  if (expression.kind !== "binary") return numberTypeOf(frame, typeOf(frame, expression));
  const [left, right] = [arithmeticTypeOf(frame, expression.left), arithmeticTypeOf(frame, expression.right)];
  return left && right && promoted(left, right);
}
