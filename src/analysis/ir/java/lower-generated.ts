/** The methods that a record has, or that a tool such as Lombok writes: a call compiles, yet no body is in sight. */
import type { Builder, Typed } from "./builder.js";
import { newObject } from "./lower-lambdas.js";
import { fieldPlace } from "./lower-names.js";
import { fieldIn } from "./members.js";
import type { FieldSyntax } from "./syntax.js";
import type { Type } from "./types.js";

/** A builder counts as the object that it builds. */
export function lowerGenerated(
  builder: Builder,
  type: Type,
  object: Typed | undefined,
  name: string,
  given: readonly Typed[],
  at: number,
): Typed | undefined {
  const { annotations = [] } = type.declared?.syntax.modifiers ?? {};
  if (
    !object &&
    annotations.some(({ values }) => values.staticName ?? values.staticConstructor) &&
    name !== "builder"
  ) {
    const made = newObject(builder, type, at);
    lowerGeneratedConstructor(builder, made, given, at);
    return made;
  }
  if (!type.declared || type.declared.syntax.kind === "interface" || given.length > 1) return undefined;
  if (name === "builder" && given.length === 0) return newObject(builder, type, at);
  if (!object) return undefined;
  if (name === "build" || name === "toBuilder") return object;
  const [, rest] = (given.length === 0 ? /^(?:get|is)([A-Z].*)/ : /^(?:set|with)([A-Z].*)/).exec(name) ?? [];
  const spellings = rest ? [rest[0].toLowerCase() + rest.slice(1), rest, `is${rest}`, name] : [name];
  const found = spellings.map((each) => fieldIn(type, each)).find(Boolean);
  if (!found) return undefined;
  const place = fieldPlace(builder, found, object.value, at);
  if (given.length === 0) return place.read();
  place.write(given[0]);
  return object;
}

/** Gives a new object's arguments to all its fields, or else to the final ones that have no value. */
export function lowerGeneratedConstructor(builder: Builder, object: Typed, given: readonly Typed[], at: number): void {
  const has = ({ modifiers }: FieldSyntax, word: string): boolean => modifiers.words.includes(word);
  const own =
    object.type.declared?.syntax.fields.filter((each) => !has(each, "static") && !(has(each, "final") && each.value)) ??
    [];
  const fields = [own, own.filter((each) => has(each, "final"))].find(({ length }) => length === given.length) ?? [];
  for (const [place, { name }] of fields.entries()) {
    const found = fieldIn(object.type, name);
    if (found) fieldPlace(builder, found, object.value, at).write(given[place]);
  }
}
