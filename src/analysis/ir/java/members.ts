/** Which field or method a name means, and which bodies a call can reach. */
import {
  bindingsOf,
  type ClassSymbol,
  type FileSymbol,
  type Libraries,
  type MethodSymbol,
  resolve,
  type Targets,
} from "./symbols.js";
import type { FieldSyntax } from "./syntax.js";
import { infer, isPrimitive, simpleName, substituted, type Type, unboxed, withDimensions } from "./types.js";

/** A call with more possible bodies than this says too little of what will run. */
const MOST_TARGETS = 8;
const MOST_SUBCLASSES = 200;
const WIDTHS: readonly string[] = ["byte", "short", "char", "int", "long", "float", "double"];
export const TEST_PATH: RegExp = /(^|\/)(src\/test|tests?)\//;

/** A lambda fits only an interface, and tells nothing else of it. */
export const LAMBDA: Type = { name: "lambda", parameters: [], dimensions: 0 };

export function lineageOf(type: Type): readonly Type[] {
  if (!type.declared || type.dimensions > 0) return [type];
  if (type.parameters.length === 0) return type.declared.lineage;
  const bindings = bindingsOf(type);
  return type.declared.lineage.map((each) => substituted(each, bindings));
}

/** The nearest of its supertypes that are outside the project. */
export function outsideOf(type: Type): Type[] {
  if (!type.declared) return type.name === "" ? [] : [type];
  return lineageOf(type).filter(({ declared, name }) => !declared && name !== "");
}

export interface FoundField {
  readonly owner: ClassSymbol;
  readonly syntax: FieldSyntax;
  readonly type: Type;
  readonly isStatic: boolean;
}

export function fieldIn(type: Type, name: string): FoundField | undefined {
  if (!type.declared) return undefined;
  for (const each of lineageOf(type)) {
    const syntax = each.declared?.field(name);
    if (!syntax || !each.declared) continue;
    const isStatic = syntax.modifiers.words.includes("static");
    const stated = resolve(syntax.type, each.declared);
    return { owner: each.declared, syntax, type: substituted(stated, bindingsOf(each)), isStatic };
  }
  return undefined;
}

export function isSubtype(type: Type, name: string, libraries: Libraries): boolean {
  return lineageOf(type).some((each) => each.name === name || (!each.declared && libraries.isSubtype(each.name, name)));
}

/** Higher is better, and a negative one cannot be. Most of a library's hierarchy is unknown, so little is ruled out. */
function fitOf(actual: Type, formal: Type, libraries: Libraries): number {
  if (actual === LAMBDA) return isPrimitive(formal) || formal.dimensions > 0 || isFinal(formal) ? -1 : 1;
  if (actual.name === "" || formal.name === "" || actual.variable !== undefined) return 1;
  if (actual.name === "null") return isPrimitive(formal) ? -1 : 1;
  if (formal.name === "java.lang.Object" && formal.dimensions <= actual.dimensions) return 1.5 + formal.dimensions / 4;
  if (actual.dimensions !== formal.dimensions) return -1;
  if (actual.name === formal.name) return 4;
  const [from, to] = [unboxed(actual), unboxed(formal)];
  if (isPrimitive(to)) return from.name === to.name ? 2 : widens(from.name, to.name) ? 3 : -1;
  if (isSubtype(actual, formal.name, libraries)) return 3;
  const isKnown =
    [actual, formal].every(({ name }) => name.startsWith("java.") && libraries.classNamed(name)) &&
    !/able$/.test(formal.name);
  return formal.declared || isKnown || isFinal(formal) || (isFinal(actual) && !formal.name.startsWith("java."))
    ? -1
    : 0.5;
}

function widens(from: string, to: string): boolean {
  return WIDTHS.includes(from) && WIDTHS.indexOf(from) < WIDTHS.indexOf(to);
}

function isFinal(type: Type): boolean {
  return type.name === "java.lang.String" || isPrimitive(unboxed(type));
}

export interface FoundMethod {
  readonly method: MethodSymbol;
  /** Its last arguments are gathered into an array. */
  readonly isSpread: boolean;
  readonly parameters: readonly Type[];
  readonly returns: Type;
}

export function hasMethod(type: Type, name: string): boolean {
  return lineageOf(type).some(({ declared }) => declared?.methodsCalled(name).length);
}

/** The overload that fits best, of those that the project declares. */
export function methodIn(
  type: Type,
  name: string,
  given: readonly Type[],
  libraries: Libraries,
): FoundMethod | undefined {
  if (!type.declared) return undefined;
  let best: { method: MethodSymbol; holder: Type; isSpread: boolean; score: number } | undefined;
  for (const holder of name === "new" ? [type] : lineageOf(type)) {
    for (const method of holder.declared?.methodsCalled(name) ?? []) {
      const count = method.syntax.parameters.length;
      for (const isSpread of method.syntax.isVariadic ? [false, true] : [false]) {
        if (isSpread ? given.length < count - 1 : given.length !== count) continue;
        let score = isSpread ? -50 : 0;
        for (let at = 0; at < given.length; at++) {
          const formal = method.parameters[Math.min(at, count - 1)];
          const fit = fitOf(given[at], isSpread && at >= count - 1 ? withDimensions(formal, -1) : formal, libraries);
          score += fit < 0 ? -100 : fit;
        }
        if (!best || score > best.score) best = { method, holder, isSpread, score };
      }
    }
  }
  // One that cannot fit is not meant if a library's class may have another.
  if (!best || (best.score < -60 && name !== "new" && outsideOf(type).length > 0)) return undefined;
  const { method, holder, isSpread } = best;
  if (holder.parameters.length + method.syntax.variables.length === 0 && !method.parameters.some(hasVariable))
    return { method, isSpread, parameters: method.parameters, returns: method.returns };
  const bindings = new Map(bindingsOf(holder));
  for (const { name: variable } of method.syntax.variables) bindings.delete(variable);
  for (const [at, formal] of method.parameters.entries())
    if (given[at] && given[at] !== LAMBDA) infer(formal, given[at], bindings);
  const parameters = method.parameters.map((each) => substituted(each, bindings));
  return { method, isSpread, parameters, returns: substituted(method.returns, bindings) };
}

function hasVariable({ variable, parameters }: Type): boolean {
  return variable !== undefined || parameters.some(hasVariable);
}

export function overrides(method: MethodSymbol, base: MethodSymbol): boolean {
  const { name, parameters } = method.syntax;
  if (name !== base.syntax.name || parameters.length !== base.syntax.parameters.length) return false;
  return base.parameters.every(
    ({ variable, name, dimensions }, at) =>
      variable !== undefined ||
      (simpleName(name) === simpleName(method.parameters[at].name) && dimensions === method.parameters[at].dimensions),
  );
}

/** The body that an object of exactly this class runs. */
export function bodyFor(declared: ClassSymbol, method: MethodSymbol): MethodSymbol | undefined {
  for (const each of declared.lineage) {
    const found = each.declared
      ?.methodsCalled(method.syntax.name)
      .find((own) => own.syntax.body && (own === method || overrides(own, method)));
    if (found) return found;
  }
  return undefined;
}

/** The bodies that a call on some subtype of `declared` can reach. */
export function targetsOf(declared: ClassSymbol, method: MethodSymbol, withTests: boolean): Targets {
  const { classpath } = declared.file;
  const all = new Set([declared]);
  const bodies = new Set<MethodSymbol>();
  for (const each of all) {
    const body = bodyFor(each, method);
    if (body) bodies.add(body);
    for (const subclass of classpath.subclassesOf(each))
      if (withTests || !TEST_PATH.test(subclass.file.path)) all.add(subclass);
    if (bodies.size > MOST_TARGETS || all.size > MOST_SUBCLASSES) return [];
  }
  return [...bodies];
}

/** The project's bodies for a call on a type outside it, such as an interface of another module. */
export function implementationsOf(type: Type, name: string, given: readonly Type[], from: FileSymbol): FoundMethod[] {
  const { classpath, path } = from;
  const isOpen = !type.declared && type.dimensions === 0 && type.name !== "" && !type.name.startsWith("java.");
  const found = (isOpen ? classpath.implementersOf(type.name) : [])
    .filter(({ file }) => TEST_PATH.test(path) || !TEST_PATH.test(file.path))
    .flatMap((each) => {
      const own = methodIn(each.type, name, given, classpath.libraries);
      return own ? classpath.targetsOf(each, own.method, path).map((method) => ({ ...own, method })) : [];
    });
  return found.length > MOST_TARGETS ? [] : found;
}

/** The one abstract method of an interface, which a lambda implements. */
export function functionalMethod(type: Type): FoundMethod | undefined {
  if (type.declared?.syntax.kind !== "interface") return undefined;
  const open = lineageOf(type).flatMap((holder) =>
    (holder.declared?.methods ?? []).filter(({ syntax }) => !syntax.body).map((method) => ({ method, holder })),
  );
  if (open.length !== 1) return undefined;
  const [{ method, holder }] = open;
  const parameters = method.parameters.map((each) => substituted(each, bindingsOf(holder)));
  return { method, isSpread: false, parameters, returns: method.returns };
}
