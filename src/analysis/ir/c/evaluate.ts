/** The type and the constant value of an expression, found by lowering it and dropping the code. */
import { type Operand, POINTER } from "../instructions.js";
import { Builder } from "./builder.js";
import { typeOfRecord } from "./lookup.js";
import { lower } from "./lower-expressions.js";
import { isClosed, numberIn } from "./operands.js";
import type { RecordDefinition } from "./symbols.js";
import type { Expression } from "./syntax.js";
import { pointerTo, type Type, UNKNOWN } from "./types.js";
import type { Unit } from "./unit.js";
import { convert } from "./values.js";

export function scratchBuilder(unit: Unit, record?: RecordDefinition): Builder {
  const b = new Builder(unit, true);
  b.record = record;
  b.self = record && {
    type: pointerTo(typeOfRecord(record)),
    operand: { op: "register", register: b.newRegister(POINTER) },
  };
  return b;
}

export function typeOf(expression: Expression, unit: Unit, record?: RecordDefinition): Type {
  return expression.kind === "literal" ? expression.type : lower(scratchBuilder(unit, record), expression).type;
}

/** Its value as a `type`, if that is fixed: a number, an address, or a constant that is not in sight. */
export function evaluate(expression: Expression, unit: Unit, type: Type = UNKNOWN): Operand | undefined {
  if (expression.kind === "literal" && type === UNKNOWN) return expression.operand;
  const b = scratchBuilder(unit);
  const operand = convert(b, lower(b, expression), type, expression.at);
  return isClosed(operand) ? operand : undefined;
}

export function constantOf(expression: Expression, unit: Unit): number | undefined {
  const operand = evaluate(expression, unit);
  return operand && numberIn(operand);
}
