/** The summary of a method whose body is a MyBatis statement, in an annotation or a mapper file. */
import { fieldIn, isSubtype } from "../ir/java/members.js";
import type { MethodSymbol } from "../ir/java/symbols.js";
import { elementOf, isPrimitive, isString, type Type, UNKNOWN as UNKNOWN_TYPE, unboxed } from "../ir/java/types.js";
import { annotationsOf } from "../project/java/annotations.js";
import type { JavaClasspath } from "../project/java/classpath.js";
import { type Pasted, pastedIn, pastedInMapper } from "../project/java/mappers.js";
import { changed, labelOf } from "./labels.js";
import { ANY_ELEMENT, ELEMENT, FIELD, Place } from "./places.js";
import type { Need, Summary } from "./summary.js";
import { NO_PROOFS, UNKNOWN } from "./values.js";

/** Undefined for a value that can hold no text. */
function placeOf(method: MethodSymbol, { names }: Pasted, { libraries }: JavaClasspath): Place | undefined {
  const { syntax, owner, parameters } = method;
  const stated = syntax.parameters.map(
    ({ modifiers }) =>
      annotationsOf(modifiers, owner, libraries)
        .find(({ name }) => name.endsWith("Param"))
        ?.textsOf("value")[0],
  );
  const [first] = names;
  const named = syntax.parameters.findIndex(
    ({ name }, at) => first === (stated[at] ?? name) || first === `param${at + 1}` || first === `arg${at}`,
  );
  const isLone = parameters.length === 1 && stated[0] === undefined;
  if (named < 0 && !isLone) return undefined;
  let type: Type = parameters[Math.max(named, 0)];
  let place = new Place(Math.max(named, 0) + 1);
  const isItself = named >= 0 || isString(type) || /^(list|array|collection|_parameter)$/.test(first);
  for (const name of isItself ? names.slice(1) : names) {
    const isKeyed = isSubtype(type, "java.util.Map", libraries);
    place = place.child(name === "[]" ? ANY_ELEMENT : isKeyed ? `${ELEMENT}"${name}` : FIELD + name);
    type = name === "[]" || isKeyed ? elementOf(type) : (fieldIn(type, name)?.type ?? UNKNOWN_TYPE);
  }
  return isPrimitive(unboxed(type)) || type.declared?.syntax.kind === "enum" || libraries.isHarmless(type.name)
    ? undefined
    : place;
}

export function mapperSummary(method: MethodSymbol, classpath: JavaClasspath): Summary | undefined {
  const { syntax, owner, file } = method;
  const queries = annotationsOf(syntax.modifiers, owner, classpath.libraries).filter(({ row }) => row?.query);
  const pasted = [
    ...queries.flatMap(({ textsOf, line }) =>
      pastedIn(textsOf("value").join(" "), () => line).map((each) => ({ each, path: file.path })),
    ),
    ...classpath
      .mappersOf(owner.type.name)
      .flatMap((path) => pastedInMapper(classpath.textOf(path), syntax.name).map((each) => ({ each, path }))),
  ];
  const needs = pasted.flatMap(({ each, path }): Need[] => {
    const place = placeOf(method, each, classpath);
    const sink = { path, line: each.line, message: `MyBatis' \`${each.written}\`` };
    return place
      ? [{ harm: "sql", label: changed(labelOf(place), { before: each.before }), through: undefined, sink }]
      : [];
  });
  return needs.length === 0
    ? undefined
    : { result: UNKNOWN, writes: [], proofs: NO_PROOFS, secured: [], needs, isCut: false };
}
