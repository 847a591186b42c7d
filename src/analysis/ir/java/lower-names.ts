/** What names mean: variables, fields and types. */
import { BOOLEAN, type Field, type Global, type Operand } from "../instructions.js";
import { type Builder, NOTHING, plainField, register, type Typed, type Variable } from "./builder.js";
import { constantOfField, dottedName, fieldAround, importersOf, typeAt } from "./constants.js";
import { lowerValue } from "./lower-expressions.js";
import { type FoundField, fieldIn, outsideOf } from "./members.js";
import type { ClassSymbol } from "./symbols.js";
import type { Expression, FieldSyntax, Literal, Of, TypeName } from "./syntax.js";
import { elementOf, INTEGER, named, simpleName, type Type, UNKNOWN } from "./types.js";

/** Something that can be read and assigned. */
export interface Place {
  readonly type: Type;
  read(): Typed;
  write(value: Typed, step?: number): void;
}

const addresses: WeakMap<FieldSyntax, Field | Global> = new WeakMap();
const fields: WeakMap<Field | Global, FoundField> = new WeakMap();
const OUTER = plainField("its outer object");
const CONSTANT_NAME = /^[A-Z][A-Z0-9_]*$/;

/** The declaration behind an operand's field or global. */
export function declarationOf(address: Field | Global): FoundField | undefined {
  return fields.get(address);
}

export function literalOf(value: Literal, type: Type): Typed {
  if (typeof value === "string") return { value: { op: "string", text: value, length: value.length, width: 2 }, type };
  // Only whole numbers are followed.
  if (!Number.isInteger(Number(value))) return { value: { op: "constant", name: String(value) }, type };
  return { value: { op: "number", value: Number(value) }, type };
}

/** A type that a library file writes, in which `$0` and `#0` stand for those of the object and the arguments. */
export function outsideType(name: TypeName | undefined, object: Type = UNKNOWN, given: readonly Type[] = []): Type {
  if (!name) return UNKNOWN;
  if (name.parameters.length + name.dimensions === 0 && name.name[0] !== "$" && name.name[0] !== "#")
    return named(name.name);
  const [, mark, place, isClass] = /^([$#])(\d)(\.class)?$/.exec(name.name) ?? [];
  const argument = given[Number(place)] ?? UNKNOWN;
  const stands = mark === "$" ? object.parameters[Number(place)] : isClass ? elementOf(argument) : argument;
  const parameters = name.parameters.map((each) => outsideType(each, object, given));
  const base = mark ? (stands ?? UNKNOWN) : named(name.name, parameters);
  return name.dimensions === 0 ? base : { ...base, dimensions: base.dimensions + name.dimensions };
}

function stored(builder: Builder, address: Operand, type: Type, at: number): Place {
  return { type, read: () => builder.load(address, type, at), write: (value) => builder.store(address, value, at) };
}

function fixed(value: Typed): Place {
  return { type: value.type, read: () => value, write: () => {} };
}

export function fieldPlace(builder: Builder, found: FoundField, base: Operand | undefined, at: number): Place {
  const { syntax, owner, type, isStatic } = found;
  const constant = constantOfField(found);
  if (constant !== undefined) return fixed(literalOf(constant, type));
  if (isStatic && owner.syntax.kind === "enum" && type.declared === owner)
    return fixed({ value: { op: "constant", name: syntax.name }, type });
  let address = addresses.get(syntax);
  if (!address) {
    const { name } = syntax;
    address = isStatic ? { id: `${owner.type.name}.${name}`, name, isArray: false } : plainField(name, owner.type.name);
    addresses.set(syntax, address);
    fields.set(address, found);
  }
  const operand: Operand =
    "id" in address ? { op: "global", global: address } : { op: "field", base: base ?? NOTHING.value, field: address };
  return stored(builder, operand, type, at);
}

/** A field of a class outside the project. */
function outsidePlace(
  builder: Builder,
  owners: readonly Type[],
  name: string,
  base: Operand | undefined,
  at: number,
): Place {
  const row = builder.libraries.field(
    owners.map((owner) => owner.name),
    name,
  );
  const { value, read } = row ?? {};
  const type = row?.type ? outsideType(row.type) : typeof value === "string" ? named("java.lang.String") : UNKNOWN;
  if (read) return { ...fixed(NOTHING), type, read: () => builder.call(read, [], type, at) };
  if (value !== undefined) return fixed(literalOf(value, type));
  if (CONSTANT_NAME.test(name) || !base) return fixed({ value: { op: "constant", name }, type });
  return stored(builder, { op: "field", base, field: plainField(name) }, type, at);
}

export function readVariable({ register: index, type, exact }: Variable): Typed {
  const value = register(index);
  return exact ? { value, type: { ...exact, parameters: type.parameters }, isExact: true } : { value, type };
}

function variablePlace(builder: Builder, name: string, at: number): Place | undefined {
  const variable = builder.variables.get(name);
  if (variable) {
    const { register: to, type } = variable;
    return {
      type,
      read: () => readVariable(variable),
      write: (given, step) => builder.emit({ op: "set", site: builder.siteOf(at), to, value: given.value, step }),
    };
  }
  const found = fieldAround(name, builder.owner);
  const object = found && !found.isStatic ? thisOf(builder, ownerAround(builder, found.owner), at) : undefined;
  return found && fieldPlace(builder, found, object?.value, at);
}

/** The type that an expression names, if it is no value. One that is not in sight is told by its spelling. */
export function typeNamedBy(builder: Builder, expression: Expression): Type | undefined {
  let first = expression;
  while (first.is === "member") first = first.target;
  if (first.is !== "name" || builder.variables.has(first.name) || fieldAround(first.name, builder.owner))
    return undefined;
  const dotted = dottedName(expression) as string;
  const last = simpleName(dotted);
  const isUnseen = /^[A-Z].*[a-z]/.test(last) && !/[A-Z]/.test(dotted.slice(0, -last.length));
  return typeAt(dotted, builder) ?? (isUnseen ? named(dotted) : undefined);
}

function isInner({ outer, isLocal, syntax }: ClassSymbol): boolean {
  const isStatic = syntax.kind !== "class" || syntax.modifiers.words.includes("static");
  return outer !== undefined && !isLocal && !isStatic && outer.syntax.kind !== "interface";
}

/** The object of `owner`, which is the present class or one around it. A local class's is taken for its method's. */
export function thisOf(builder: Builder, owner: ClassSymbol = builder.owner, at: number = 0): Typed {
  let value = builder.self;
  for (let inner: ClassSymbol | undefined = builder.owner; value && inner && inner !== owner; inner = inner.outer)
    if (isInner(inner)) value = builder.load({ op: "field", base: value, field: OUTER }, UNKNOWN, at).value;
  return { value: value ?? NOTHING.value, type: owner.lineage[0] };
}

/** The nearest class around that is `wanted`, or extends it. */
function ownerAround(builder: Builder, wanted: ClassSymbol | undefined): ClassSymbol | undefined {
  let owner: ClassSymbol | undefined = builder.owner;
  while (owner && !owner.lineage.some(({ declared }) => declared === wanted)) owner = owner.outer;
  return owner;
}

/** A new object of an inner class keeps the one that it is made in. */
export function withOuter(builder: Builder, made: Typed, at: number): Typed {
  const { declared } = made.type;
  const owner = declared && builder.self && isInner(declared) ? ownerAround(builder, declared.outer) : undefined;
  if (owner) builder.store({ op: "field", base: made.value, field: OUTER }, thisOf(builder, owner, at), at);
  return made;
}

function memberPlace(builder: Builder, { target, name, at }: Of<"member">): Place {
  const holder = typeNamedBy(builder, target);
  const object = holder ? undefined : lowerValue(builder, target);
  const type = holder ?? (object as Typed).type;
  if (object && type.dimensions > 0)
    return {
      ...fixed(NOTHING),
      read: () => builder.builtIn("java.lang.reflect.Array", "getLength", [object], INTEGER, at),
    };
  const found = fieldIn(type, name);
  return found
    ? fieldPlace(builder, found, object?.value, at)
    : outsidePlace(builder, outsideOf(type), name, object?.value, at);
}

export function elementPlace(builder: Builder, array: Typed, type: Type, at: number, index?: Operand): Place {
  const address: Operand = { op: "element", base: array.value, index: index ?? { op: "unknown", type: BOOLEAN } };
  return stored(builder, address, type, at);
}

export function placeOf(builder: Builder, expression: Expression): Place {
  const { at } = expression;
  if (expression.is === "member") return memberPlace(builder, expression);
  if (expression.is === "index") {
    const array = lowerValue(builder, expression.target);
    return elementPlace(builder, array, elementOf(array.type), at, lowerValue(builder, expression.index).value);
  }
  if (expression.is !== "name") return fixed(lowerValue(builder, expression));
  const { name } = expression;
  const owners = (): Type[] => [...outsideOf(builder.owner.type), ...importersOf(name, builder)];
  return variablePlace(builder, name, at) ?? outsidePlace(builder, owners(), name, builder.self, at);
}
