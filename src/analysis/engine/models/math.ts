/** The functions with which code tests a number's magnitude. */
import { INT } from "../../ir/instructions.js";
import { magnitudeOf } from "../arithmetic.js";
import { setResult } from "../calls.js";
import type { Model } from "./model.js";

const abs: Model = (invocation, state) => {
  const { run, values, call } = invocation;
  if (values.length !== 1) return undefined;
  setResult(invocation, state, magnitudeOf(run.terms, values[0], call.type.kind === "unknown" ? INT : call.type));
  return [state];
};

const sqrt: Model = (invocation, state) => {
  const [value] = invocation.values;
  if (value?.kind !== "number" || value.value < 0) return undefined;
  setResult(invocation, state, invocation.run.terms.number(Math.sqrt(value.value)));
  return [state];
};

export const MATH_MODELS: Readonly<Record<string, Model>> = { abs, sqrt };
