/** The declarations of a function's own variables. */
import { type Operand, SIZE, type Site } from "../instructions.js";
import type { Builder } from "./builder.js";
import { addressArgument, bind, callUnknown } from "./emit-calls.js";
import { sizeOf } from "./layout.js";
import { recordOf } from "./lookup.js";
import { discard, lower } from "./lower-expressions.js";
import { contentBefore, initialise, initialiseWith } from "./lower-initialisers.js";
import { construct, destroy, destroyTemporaries, isTrivial, needsConstruction, release } from "./lower-objects.js";
import { bindParts } from "./lower-ranges.js";
import { nameOf } from "./parse-cpp.js";
import type { LocalDeclaration } from "./syntax.js";
import { scalarOf, VOID } from "./types.js";
import { asReference, dereferenced, inMemory, NOTHING, sizeOperand, storageOf, type Value, write } from "./values.js";

function cleanupOf(
  b: Builder,
  { variable, cleanup }: LocalDeclaration,
  target: Value,
): ((site: Site) => void) | undefined {
  const { type } = variable;
  if (cleanup?.kind === "name") {
    return (at) =>
      discard(b, {
        kind: "call",
        at,
        callee: cleanup,
        arguments: [{ kind: "unary", at, operator: "&", operand: nameOf(variable, at) }],
      });
  }
  const mayHaveDestructor = b.isCpp && (type.kind === "unknown" || (type.kind === "record" && !recordOf(type, b.unit)));
  if (cleanup || mayHaveDestructor) return (site) => callUnknown(b, [addressArgument(target.operand)], VOID, site);
  return isTrivial(type, b.unit) ? undefined : (site) => destroy(b, target, site, true);
}

/** A temporary that a reference is bound to lives as long as the reference. */
function extendTemporary(b: Builder, bound: Operand): void {
  let whole = bound;
  while (whole.op === "field") whole = whole.base;
  const extended = release(b, inMemory(whole, VOID));
  if (!extended) return;
  const { address, type } = extended;
  b.defer({
    local: address.op === "local" ? address.local : undefined,
    run: (site) => destroy(b, inMemory(address, type), site, true),
  });
}

function noteSkippable(b: Builder, variable: Operand, site: Site): void {
  if (b.gotos.every(({ label }) => b.labels.has(label))) return;
  if (variable.op === "register")
    b.beforeLabel.push({ op: "set", site, to: variable.register, value: { op: "undefined" } });
  else if (variable.op === "local")
    b.beforeLabel.push({ op: "begin", site, local: variable.local, content: "undefined" });
}

/** `first` gives it its value in place of an initialiser. */
export function lowerDeclaration(b: Builder, declaration: LocalDeclaration, first?: Value): void {
  const { variable, initialiser, bindings, at: site } = declaration;
  if (variable.storage !== "automatic") return;
  const { type } = variable;
  const target = storageOf(b, variable);
  const { operand } = target;
  const alive = b.temporaries.length;
  if (!b.isCpp && (type.kind === "pointer" || type.kind === "number")) noteSkippable(b, operand, site);
  if (operand.op === "local") {
    const hasVariableLength =
      type.kind === "array" && sizeOf(type, b.unit) === undefined && (type.count || type.length !== undefined);
    const size = hasVariableLength ? b.keep(sizeOperand(b, type), SIZE, site) : undefined;
    if (size) b.sizes.set(type, size);
    b.emit({
      op: "begin",
      site,
      local: operand.local,
      content: first ? "unknown" : contentBefore(b, type, initialiser),
      size,
    });
  } else if (!initialiser && !first) {
    write(
      b,
      { ...target, variable: undefined },
      type.kind === "number" || type.kind === "pointer" ? { op: "undefined" } : { op: "unknown", type: scalarOf(type) },
      site,
    );
  }
  if (type.kind === "reference" && (first || initialiser)) {
    const source = initialiser?.kind === "list" && initialiser.items.length === 1 ? initialiser.items[0] : initialiser;
    const value = first ?? (source ? lower(b, source) : NOTHING);
    const address = bind(b, asReference(value), type.to, site);
    write(b, target, address, site);
    extendTemporary(b, address);
  } else if (first) initialiseWith(b, target, first, site);
  else if (initialiser) initialise(b, target, initialiser, site);
  else if (needsConstruction(type, b.unit)) construct(b, target, [], site);
  destroyTemporaries(b, alive, site);
  if (operand.op === "local") b.defer({ local: operand.local, run: cleanupOf(b, declaration, target) });
  if (bindings) bindParts(b, dereferenced(b, target, site), bindings, site);
}
