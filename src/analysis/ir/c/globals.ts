/** Variables that outlive calls, and the values of those that never change. */
import type { Global, Operand } from "../instructions.js";
import { evaluate } from "./evaluate.js";
import { sizeOf } from "./layout.js";
import { symbolsOf } from "./lookup.js";
import type { Variable } from "./symbols.js";
import type { Unit } from "./unit.js";

const constants = new WeakMap<Variable, () => Operand | undefined>();
const open = new Set<Variable>();

/** The declaration that gives it a value, which may be in another file. */
function definitionOf(variable: Variable, unit: Unit): Variable {
  if (variable.initialiser || variable.storage === "automatic" || variable.storage === "static") return variable;
  const definitions = unit
    .initialisersOf(variable.name)
    .flatMap(symbolsOf)
    .filter(
      (symbol): symbol is Variable =>
        symbol.kind === "variable" && symbol.name === variable.name && symbol.initialiser !== undefined,
    )
    .filter((symbol) => symbol.owners.at(-1) === variable.owners.at(-1))
    .filter((symbol) => symbol.unit === unit || (symbol.storage === "external" && variable.storage === "external"));
  return definitions.length === 1 ? definitions[0] : variable;
}

export function globalOf(variable: Variable, unit: Unit): Global {
  const { name, owners, storage, place } = variable;
  const isArray = variable.type.kind === "array";
  const qualified = owners.length > 0 ? `${owners.join("::")}::${name}` : name;
  const id =
    storage === "external" ? qualified : `${variable.unit.path}:${storage === "static" ? `${place}:` : ""}${qualified}`;
  const size = sizeOf(variable.type, unit) ?? (isArray ? sizeOf(definitionOf(variable, unit).type, unit) : undefined);
  return { id, name, size, isArray };
}

export function initialValueOf(variable: Variable, unit: Unit): Operand | undefined {
  const definition = definitionOf(variable, unit);
  if (!definition.initialiser || open.has(definition)) return undefined;
  const constant = constants.get(definition) ?? unit.lazy(() => evaluateInitialiser(definition));
  constants.set(definition, constant);
  return constant();
}

function evaluateInitialiser(definition: Variable): Operand | undefined {
  open.add(definition);
  try {
    const written = definition.initialiser?.();
    const expression = written?.kind === "list" && written.items.length === 1 ? written.items[0] : written;
    return expression && evaluate(expression, definition.unit, definition.type);
  } finally {
    open.delete(definition);
  }
}

/** What a scalar variable always holds. */
export function constantValueOf(variable: Variable, unit: Unit): Operand | undefined {
  const { type, storage, name } = variable;
  if (type.isVolatile || storage === "member") return undefined;
  if (type.isConst) return initialValueOf(variable, unit);
  if (storage === "automatic" || (storage === "static" && variable.isChanged) || type.kind === "unknown")
    return undefined;
  // In C++ a reference may change it unseen.
  if (unit.language === "cpp" && storage === "static") return undefined;
  const value = initialValueOf(variable, unit);
  // A pointer that starts as null is set somewhere, if only under a macro's name.
  if (type.kind === "pointer" && value?.op === "number") return undefined;
  const mayChange =
    value && storage !== "static" && unit.isAssigned(name, storage === "internal" && variable.unit === unit);
  return mayChange ? undefined : value;
}
