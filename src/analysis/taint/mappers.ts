/** MyBatis' statements: in an annotation, in a mapper file, or made by a provider's method. */
import { expressionAt } from "../ir/java/constants.js";
import { fieldIn, isSubtype } from "../ir/java/members.js";
import { type MethodSymbol, resolve } from "../ir/java/symbols.js";
import { elementOf, isPrimitive, isString, type Type, UNKNOWN as UNKNOWN_TYPE, unboxed } from "../ir/java/types.js";
import { annotationsOf } from "../project/java/annotations.js";
import type { JavaClasspath } from "../project/java/classpath.js";
import { type Mapper, mapperOf, mapperOfAnnotation, pastedIn } from "../project/java/mappers.js";
import type { Pasted } from "../project/java/markup.js";
import { memo } from "../project/memo.js";
import { changed, labelOf } from "./labels.js";
import { ANY_ELEMENT, ELEMENT, FIELD, Place } from "./places.js";
import type { Need, Summary } from "./summary.js";
import { NO_PROOFS, UNKNOWN } from "./values.js";

const KEY = `${ELEMENT}"`;
/** The names that MyBatis gives to a lone parameter. */
export const LONE_PARAMETER: RegExp = /^(list|array|collection|_parameter)$/;

const parsed: WeakMap<JavaClasspath, Map<string, Mapper>> = new WeakMap();

function mappersOf(namespace: string, classpath: JavaClasspath): Mapper[] {
  if (!parsed.has(classpath)) parsed.set(classpath, new Map());
  return classpath.mappersOf(namespace).map((path) => {
    classpath.use(path);
    return memo(parsed.get(classpath) as Map<string, Mapper>, path, () => mapperOf(path, classpath.textOf(path)));
  });
}

/** In the mapper files' statement of this qualified name. */
export function pastedInStatement(name: string, classpath: JavaClasspath): Pasted[] {
  const dot = name.lastIndexOf(".");
  return mappersOf(name.slice(0, dot), classpath).flatMap((mapper) =>
    pastedIn(mapper, name.slice(dot + 1), (namespace) => mappersOf(namespace, classpath)),
  );
}

function statedNames({ syntax, owner }: MethodSymbol, { libraries }: JavaClasspath): (string | undefined)[] {
  return syntax.parameters.map(
    ({ modifiers }) =>
      annotationsOf(modifiers, owner, libraries)
        .find(({ name }) => name.endsWith("Param"))
        ?.textsOf("value")[0],
  );
}

/** Undefined for a value that can hold no text. */
function placeOf(method: MethodSymbol, names: Pasted["names"], classpath: JavaClasspath): Place | undefined {
  const { syntax, parameters } = method;
  const { libraries } = classpath;
  const stated = statedNames(method, classpath);
  const [first] = names;
  const named = syntax.parameters.findIndex(
    ({ name }, at) => first === (stated[at] ?? name) || first === `param${at + 1}` || first === `arg${at}`,
  );
  const isLone = parameters.length === 1 && stated[0] === undefined;
  if (named < 0 && !isLone) return undefined;
  let type: Type = parameters[Math.max(named, 0)];
  let place = new Place(Math.max(named, 0) + 1);
  const isItself = named >= 0 || isString(type) || LONE_PARAMETER.test(first);
  for (const name of isItself ? names.slice(1) : names) {
    const isKeyed = isSubtype(type, "java.util.Map", libraries);
    place = place.child(name === "[]" ? ANY_ELEMENT : (isKeyed ? KEY : FIELD) + name);
    type = name === "[]" || isKeyed ? elementOf(type) : (fieldIn(type, name)?.type ?? UNKNOWN_TYPE);
  }
  return isPrimitive(unboxed(type)) || type.declared?.syntax.kind === "enum" || libraries.isHarmless(type.name)
    ? undefined
    : place;
}

/** The method that `@SelectProvider` and the like name. */
export function providerOf({ syntax, owner }: MethodSymbol, classpath: JavaClasspath): MethodSymbol | undefined {
  const stated = syntax.modifiers.annotations.find(({ name }) => /(Select|Insert|Update|Delete)Provider$/.test(name));
  const span = stated?.values.type ?? stated?.values.value;
  const literal = span && expressionAt(span, owner);
  const declared = literal?.is === "class" ? resolve(literal.type, owner).declared : undefined;
  if (!stated || !declared) return undefined;
  const [named] = annotationsOf({ words: [], annotations: [stated] }, owner, classpath.libraries)[0].textsOf("method");
  const methods = declared.lineage.flatMap((type) => type.declared?.methods ?? []);
  return methods.find((each) => (named ? [named] : [syntax.name, "provideSql"]).includes(each.syntax.name));
}

function stepsTo({ parent, step }: Place): string[] {
  return parent ? [...stepsTo(parent), step] : [];
}

/** What a provider's result holds of its parameters is part of the statement's text. */
export function providedSummary(
  method: MethodSymbol,
  provider: MethodSymbol,
  provided: Summary | undefined,
  classpath: JavaClasspath,
): Summary | undefined {
  const sink = { path: method.file.path, line: method.syntax.line, message: "MyBatis" };
  const stated = statedNames(provider, classpath);
  const needs = (provided?.result?.labels ?? []).map(
    (label): Need => ({ harm: "sql", label, through: undefined, sink }),
  );
  return summaryOf(
    [...needs, ...(provided?.needs ?? [])].flatMap((need) => {
      const { origin, kind } = need.label;
      const at = typeof origin.root === "number" ? origin.root - Number(!provider.has("static")) : -1;
      if (kind || at < 0 || need.through) return [];
      const steps = stepsTo(origin);
      // A provider may take all the parameters as one map, by their names.
      const isKeyed = steps[0]?.startsWith(KEY) && provider.parameters.length === 1;
      const name = isKeyed ? steps.shift()?.slice(KEY.length) : (stated[at] ?? `arg${at}`);
      const start = placeOf(method, [name ?? ""], classpath);
      const place = steps.reduce((parent: Place | undefined, step) => parent?.child(step), start);
      return place ? { ...need, label: changed(need.label, { origin: place }) } : [];
    }),
  );
}

export function mapperSummary(method: MethodSymbol, classpath: JavaClasspath): Summary | undefined {
  const { syntax, owner, file } = method;
  const queries = annotationsOf(syntax.modifiers, owner, classpath.libraries).filter(({ row }) => row?.query);
  const pasted = [
    ...queries.flatMap(({ textsOf, line }) =>
      pastedIn(mapperOfAnnotation(textsOf("value").join(" "), file.path, line), "", () => []),
    ),
    ...pastedInStatement(`${owner.type.name}.${syntax.name}`, classpath),
  ];
  return summaryOf(
    pasted.flatMap(({ names, before, written, path, line }): Need[] => {
      const place = placeOf(method, names, classpath);
      const sink = { path, line, message: `MyBatis' \`${written}\`` };
      return place ? [{ harm: "sql", label: changed(labelOf(place), { before }), through: undefined, sink }] : [];
    }),
  );
}

function summaryOf(needs: readonly Need[]): Summary | undefined {
  return needs.length === 0
    ? undefined
    : { result: UNKNOWN, writes: [], proofs: NO_PROOFS, secured: [], needs, isCut: false };
}
