/** A `longjmp` to a `setjmp` of its own function, which is a jump with a value. */
import { INT } from "../instructions.js";
import type { Builder } from "./builder.js";
import { lower } from "./lower-expressions.js";
import type { CallExpression } from "./syntax.js";
import { TYPES } from "./types.js";
import { convert, NOTHING, type Value } from "./values.js";

/** By the name of the buffer: where `setjmp` returns, and the register of its result. */
const landings = new WeakMap<Builder, Map<string, { readonly block: number; readonly register: number }>>();

/** Nothing for any other call. */
export function lowerJump(b: Builder, call: CallExpression, name: string, emit: () => Value): Value | undefined {
  const { at } = call;
  const [buffer, code] = call.arguments;
  if (buffer?.kind !== "name") return undefined;
  if (/^(sig|_)?setjmp$/.test(name)) {
    const { operand } = emit();
    if (operand.op !== "register") return NOTHING;
    const landing = { block: b.newBlock(), register: b.newRegister(INT) };
    b.emit({ op: "set", site: at, to: landing.register, value: operand });
    b.start(landing.block, at);
    landings.set(b, (landings.get(b) ?? new Map()).set(buffer.name, landing));
    return { type: TYPES.int, operand: { op: "register", register: landing.register } };
  }
  const landing = /^(sig|_)?longjmp$/.test(name) && code && landings.get(b)?.get(buffer.name);
  if (!landing) return undefined;
  const value = convert(b, lower(b, code), TYPES.int, at);
  const isZero = value.op === "number" && value.value === 0;
  b.emit({ op: "set", site: at, to: landing.register, value: isZero ? { op: "number", value: 1 } : value });
  b.jump(landing.block, at);
  return NOTHING;
}
