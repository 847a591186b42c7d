import type { Arithmetic, Comparison, Operand } from "../ir/instructions.js";
import { ABSOLUTE, lackedUnless, maskOf } from "./characters.js";
import { changed, HARMLESS, united } from "./labels.js";
import { ANY_ELEMENT, ELEMENT } from "./places.js";
import type { Run } from "./run.js";
import type { State } from "./state.js";
import { isConstant } from "./texts.js";
import {
  bothProofs,
  NO_PROOFS,
  numberValue,
  type Proofs,
  proofsOf,
  testOf,
  testValue,
  textValue,
  UNKNOWN,
  type Value,
} from "./values.js";

/** Starts the step to one character of a text. */
export const CHARACTER = "(character";

const FIRST_CHARACTER = `${CHARACTER} at 0`;

const OPERATIONS: Readonly<Record<Arithmetic | Comparison, (a: number, b: number) => number | boolean>> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => Math.trunc(a / b),
  "%": (a, b) => a % b,
  "&": (a, b) => a & b,
  "|": (a, b) => a | b,
  "^": (a, b) => a ^ b,
  "<<": (a, b) => a * 2 ** b,
  ">>": (a, b) => (a < 0 ? Number.NaN : a >> b),
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};
const COMPARISON = /^([=!<>]=|<|>)$/;

/** The step to an element: by its index or key if that is a constant. */
export function stepTo({ number, text, name }: Value): string {
  return isConstant(text)
    ? `${ELEMENT}"${text}`
    : (number ?? name) === undefined
      ? ANY_ELEMENT
      : ELEMENT + (number ?? name);
}

/** What has been shown of every character or element holds for the whole. */
export function generalised(proofs: Proofs): Proofs {
  const all = new Map();
  for (const [{ step, parent }, { lacks, cleared }] of proofs) {
    if (!parent || (step !== ANY_ELEMENT && !step.startsWith(CHARACTER))) continue;
    const isSplit = parent.step.startsWith("(split");
    all.set(parent, { lacks, cleared: step === ANY_ELEMENT ? cleared : 0 });
    if (isSplit) all.set(parent.parent, { lacks, cleared: 0 });
  }
  return all;
}

export function evaluate(run: Run, state: State, operand: Operand): Value {
  switch (operand.op) {
    case "number":
      return numberValue(operand.value);
    case "string":
      return textValue(operand.text);
    case "constant":
      return { ...UNKNOWN, name: operand.name };
    case "register":
      return run.temporaries[operand.register] ?? state.variables[run.slots[operand.register]] ?? UNKNOWN;
    case "convert": {
      const value = evaluate(run, state, operand.operand);
      const isKept = operand.to.kind === "integer" && Math.abs(value.number ?? 0) < 2 ** (operand.to.bits - 1);
      return isKept ? value : { ...value, number: undefined };
    }
  }
  if (!("left" in operand)) return UNKNOWN;
  const left = evaluate(run, state, operand.left);
  const right = evaluate(run, state, operand.right);
  const operation = OPERATIONS[operand.op];
  if (left.number !== undefined && right.number !== undefined) {
    const number = Number(operation(left.number, right.number));
    if (Math.abs(number) < 2 ** 31) return numberValue(number);
  }
  if (operand.type.bits === 1 && (operand.op === "&" || operand.op === "|")) return combined(operand.op, left, right);
  // One past a character's index is still after it.
  const name = operand.op === "+" && right.number === 1 ? left.name : undefined;
  if (!COMPARISON.test(operand.op)) return { places: [], labels: united(left.labels, right.labels), name };
  const [value, other] = right.number === undefined ? [right, left] : [left, right];
  const { number } = other;
  if (number === undefined) return UNKNOWN;
  const holds = (at: number): boolean => Boolean(other === right ? operation(at, number) : operation(number, at));
  if (operand.op === "==" && number > 0) {
    for (const { origin } of value.labels)
      if (origin.step.startsWith(CHARACTER))
        run.sought.set(origin.root, (run.sought.get(origin.root) ?? 0) | maskOf(String.fromCharCode(number)));
  }
  if (operand.type.kind !== "pointer") return compared(value, holds, operand.type.bits === 1);
  // A callee that gives null for bad text has not shown that there was none.
  const { ifTrue: ifSet = NO_PROOFS, ifFalse: ifNull = value.test ? NO_PROOFS : proofsOf(value.labels, HARMLESS) } =
    value.test ?? {};
  return operand.op === "==" ? testValue(ifNull, ifSet) : testValue(ifSet, ifNull);
}

function combined(operator: "&" | "|", left: Value, right: Value): Value {
  const [a, b] = [testOf(left), testOf(right)];
  return operator === "&"
    ? testValue(bothProofs(a.ifTrue ?? NO_PROOFS, b.ifTrue ?? NO_PROOFS))
    : testValue(NO_PROOFS, bothProofs(a.ifFalse ?? NO_PROOFS, b.ifFalse ?? NO_PROOFS));
}

function compared({ test, labels }: Value, holds: (at: number) => boolean, isTruth: boolean): Value {
  if (test) {
    const { ifTrue, ifFalse, falseAt, ifZero } = test;
    if (ifZero && holds(0) !== holds(-1) && holds(0) !== holds(1))
      return holds(0) ? testValue(ifZero) : testValue(NO_PROOFS, ifZero);
    const [atFalse, atTrue] = [holds(falseAt), holds(falseAt + 1)];
    const isAlike = isTruth || atTrue === holds(falseAt + 1000);
    if (atFalse === atTrue || !isAlike) return UNKNOWN;
    return {
      ...UNKNOWN,
      test: atTrue ? { ifTrue, ifFalse, falseAt: 0 } : { ifTrue: ifFalse, ifFalse: ifTrue, falseAt: 0 },
    };
  }
  const characters = labels.filter(({ origin }) => origin.step.startsWith(CHARACTER));
  if (characters.length === 0) return UNKNOWN;
  const [ifTrue, ifFalse] = [true, false].map((answer) =>
    proofsOf(characters, { lacks: lackedUnless((character) => holds(character.charCodeAt(0)) === answer), cleared: 0 }),
  );
  const first = characters.flatMap((label) =>
    label.origin.step === FIRST_CHARACTER && label.before === "" ? changed(label, { origin: label.origin.parent }) : [],
  );
  const relative = proofsOf(first, { lacks: ABSOLUTE, cleared: 0 });
  return holds("/".charCodeAt(0))
    ? testValue(ifTrue, bothProofs(ifFalse, relative))
    : testValue(bothProofs(ifTrue, relative), ifFalse);
}
