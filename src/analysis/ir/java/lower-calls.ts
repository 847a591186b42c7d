import { CLASS } from "../instructions.js";
import { ANY_TRUTH, type Builder, type Label, NOTHING, plainField, register, type Typed } from "./builder.js";
import { importersOf } from "./constants.js";
import { calleeOf } from "./definitions.js";
import { arrayOf, converted, lowerValue } from "./lower-expressions.js";
import { lowerGenerated, lowerGeneratedConstructor } from "./lower-generated.js";
import {
  asLambda,
  type Feed,
  isLambda,
  lambdaCalled,
  lowerBody,
  lowerInto,
  lowerLocalClass,
  lowerRepeated,
  newObject,
  slotOf,
} from "./lower-lambdas.js";
import { elementPlace, outsideType, thisOf, typeNamedBy, withOuter } from "./lower-names.js";
import { invokedBy, readBy, spread } from "./lower-reflection.js";
import {
  bodyFor,
  type FoundMethod,
  functionalMethod,
  hasMethod,
  implementationsOf,
  isSubtype,
  LAMBDA,
  lineageOf,
  methodIn,
  outsideOf,
} from "./members.js";
import type { ClassSymbol, MethodSymbol, OutsideMethod } from "./symbols.js";
import type { Expression, Of } from "./syntax.js";
import { elementOf, isPrimitive, named, type Type, UNKNOWN } from "./types.js";

/** A call whose arguments have been lowered, but for its lambdas, which wait for their types. */
interface Pending {
  readonly name: string;
  readonly at: number;
  readonly type: Type;
  readonly object?: Typed;
  readonly written: readonly Expression[];
  readonly given: Typed[];
}

const TASKS = [
  ["java.lang.Runnable", "run"],
  ["java.util.concurrent.Callable", "call"],
] as const;
const INVOKE = "java.lang.reflect.Method.invoke";
/** A map or a cache gives the lambda the key that it was asked for. */
const COMPUTES = /^(get|compute|computeIfAbsent|computeIfPresent)$/;
const SPELLS_OBJECT = /^(print|println|append|valueOf)$/;
const STARTS_TASK = /^(submit|execute|schedule|runAsync|invoke|start)/;

function lowerArguments(builder: Builder, written: readonly Expression[]): Typed[] {
  return written.map((each) => (isLambda(each) ? { value: NOTHING.value, type: LAMBDA } : lowerValue(builder, each)));
}

function typesOf({ given }: Pending): Type[] {
  return given.map(({ type }) => type);
}

/** The class and the object of a call that names neither. */
function implied(builder: Builder, name: string, count: number, at: number): { type: Type; object?: Typed } {
  const around: ClassSymbol[] = [];
  for (let owner: ClassSymbol | undefined = builder.owner; owner; owner = owner.outer) around.push(owner);
  const lists = (type: Type, hasObject: boolean): boolean =>
    builder.libraries.method(
      outsideOf(type).map((each) => each.name),
      name,
      Array(count).fill(UNKNOWN),
      hasObject,
    ).isListed;
  const owner =
    around.find(({ type }) => hasMethod(type, name)) ??
    around.find(({ type }) => outsideOf(type).length > 0 && lists(type, true));
  const imported = owner ? [] : importersOf(name, builder);
  const type = imported.find((each) => hasMethod(each, name) || lists(each, false));
  if (type) return { type };
  const isNamed = builder.file.syntax.staticImports.some((each) => each.endsWith(`.${name}`));
  if (!owner && (isNamed || (!builder.self && imported.length > 0))) return { type: imported[0] };
  const object = thisOf(builder, owner, at);
  return { type: object.type, object: builder.self && object };
}

/** A call that the language or a library makes, if the project has a body for it. */
export function lowerImplicitCall(builder: Builder, object: Typed, name: string, at: number): Typed | undefined {
  const { type } = object;
  const found = type.declared && !builder.isHarmless(type) ? methodIn(type, name, [], builder.libraries) : undefined;
  return found && lowerDeclared(builder, { name, at, type, object, written: [], given: [] }, found);
}

/** What a call of reflection does to the project's own code, if that can be told. */
function lowerReflected(builder: Builder, expression: Of<"call">, call: Pending): Typed | undefined {
  const [object, ...given] = call.given;
  const member = object && `${call.type.name}.${call.name}`;
  if (member === "java.lang.reflect.Field.get") return readBy(builder, expression, object);
  const invoked = member === INVOKE ? invokedBy(builder, expression, object) : undefined;
  if (!invoked) return undefined;
  const isListed = given.length === 1 && given[0].type.name === "java.lang.Object" && given[0].type.dimensions === 1;
  const count = invoked.type.declared?.methods.find(({ syntax }) => syntax.name === invoked.name)?.parameters.length;
  const element = (_: unknown, value: number): Typed =>
    elementPlace(builder, given[0], UNKNOWN, call.at, { op: "number", value }).read();
  const passed = isListed ? Array.from({ length: count ?? 0 }, element) : given;
  const direct = { ...call, ...invoked, object, given: passed, written: [] };
  const found = methodIn(direct.type, direct.name, typesOf(direct), builder.libraries);
  return found && lowerDeclared(builder, direct, found);
}

export function lowerCall(builder: Builder, expression: Of<"call">): Typed {
  const { target, name, given: spelt, at } = expression;
  const holder = target && typeNamedBy(builder, target);
  const own = target && !holder ? lowerValue(builder, target) : undefined;
  const { type, object } = target
    ? { type: holder ?? (own as Typed).type, object: own }
    : implied(builder, name, spelt.length, at);
  const written = (name === "invoke" && `${type.name}.${name}` === INVOKE ? spread(spelt) : spelt).map((each) =>
    asLambda(builder, each),
  );
  const call: Pending = { name, at, type, object, written, given: lowerArguments(builder, written) };
  if (name === "new") return lowerConstructor(builder, call);
  const reflected = type.name.startsWith("java.lang.reflect.") && lowerReflected(builder, expression, call);
  if (reflected) return reflected;
  const isInvoked =
    (target?.is === "name" || target?.is === "new") &&
    own !== undefined &&
    (functionalMethod(type)?.method.syntax.name === name || outsideMethod(builder, call).isFunctional);
  const lambda = isInvoked && target.is === "name" ? lambdaCalled(builder, target.name) : undefined;
  if (lambda && target?.is === "name") {
    let result = NOTHING;
    builder.scoped(() => {
      // A field's lambda sees none of the locals. Within itself the name means nothing yet.
      for (const [local, { type }] of builder.variables.has(target.name) ? [] : builder.variables)
        if (type !== UNKNOWN) builder.ownVariables().delete(local);
      builder.declare(target.name, UNKNOWN);
      result = lowerBody(builder, lambda, (place) => call.given[place] ?? NOTHING, true);
    });
    return result;
  }
  if (own && target?.is !== "this" && target?.is !== "super")
    builder.load({ op: "field", base: own.value, field: CLASS }, UNKNOWN, at);
  if (!isInvoked || !object) return lowerMethod(builder, call);
  for (const [place, each] of call.given.entries()) builder.store(slotOf(object.value, place), each, at);
  const result = lowerMethod(builder, call);
  if (result === NOTHING) return result;
  const left = builder.load(slotOf(object.value, "result"), result.type, at);
  return builder.builtIn("java.util.Objects", "requireNonNullElse", [result, left], result.type, at);
}

function outsideMethod(builder: Builder, call: Pending): OutsideMethod {
  const owners = call.type.dimensions > 0 ? [] : outsideOf(call.type).map(({ name }) => name);
  const hasObject = call.object !== undefined && call.name !== "new";
  return builder.libraries.method(
    call.type.declared ? [...owners, "java.lang.Object"] : owners,
    call.name,
    typesOf(call),
    hasObject,
  );
}

function ownMethod(builder: Builder, call: Pending): OutsideMethod | undefined {
  const owners = (): string[] => lineageOf(call.type).map(({ name }) => name);
  return builder.libraries.ownMethod(
    owners,
    call.name,
    typesOf(call),
    call.object !== undefined && call.name !== "new",
  );
}

function takesBytes({ syntax }: MethodSymbol): boolean {
  return syntax.parameters.some(({ type }) => /^(byte|ByteBuffer|DataInput|\w*InputStream)$/.test(type.name));
}

function lowerMethod(builder: Builder, call: Pending): Typed {
  const { type, name, object, given, at } = call;
  const found = methodIn(type, name, typesOf(call), builder.libraries);
  const own = ownMethod(builder, call);
  if (own) return lowerOutside(builder, call, own, found?.returns);
  // An archive's reader of the project's own takes its entries' names from bytes, which are not followed.
  const isEntry = name === "getName" && type.name.endsWith("Entry") && type.declared?.methods.some(takesBytes);
  const asEntry = isEntry ? builder.libraries.method([type.name], name, [], true) : undefined;
  if (asEntry?.isListed) return lowerOutside(builder, call, asEntry, found?.returns);
  if (found) return lowerDeclared(builder, call, found);
  const method = outsideMethod(builder, call);
  const generated = method.isListed ? undefined : lowerGenerated(builder, type, object, name, given, at);
  const isConstant = type.declared?.syntax.kind === "enum" && name === "valueOf";
  if (generated) return generated;
  const isOpen = object && !method.isListed && !call.written.some(isLambda);
  const bodies = isOpen ? implementationsOf(type, name, typesOf(call), builder.file) : [];
  const outside = lowerOutside(builder, call, method, isConstant ? type : undefined);
  return bodies.length === 0 ? outside : lowerImplementations(builder, call, bodies, outside);
}

/** Any of them may run, or one that is not in sight. */
function lowerImplementations(builder: Builder, call: Pending, bodies: readonly FoundMethod[], outside: Typed): Typed {
  const [{ returns: type }] = bodies;
  const result = builder.newRegister(type);
  const done: Label = {};
  builder.set(result, outside.value, call.at);
  for (const body of bodies) {
    const next: Label = {};
    builder.maybe(next, call.at);
    builder.set(result, lowerDeclared(builder, call, body).value, call.at);
    builder.jump(done, call.at);
    builder.start(next);
  }
  builder.start(done);
  return { value: register(result), type };
}

function lowerDeclared(builder: Builder, call: Pending, { method, isSpread, parameters, returns }: FoundMethod): Typed {
  const { type, object, written, given, at } = call;
  const formal = (place: number): Type =>
    isSpread && place >= parameters.length - 1 ? elementOf(parameters[parameters.length - 1]) : parameters[place];
  const lambdas = written.some(isLambda)
    ? written.flatMap((each, place) => (isLambda(each) ? { lambda: each, place } : []))
    : [];
  for (const { place } of lambdas) given[place] = newObject(builder, formal(place), at);
  // The call and its lambdas feed each other.
  const again: Label = {};
  if (lambdas.length > 0) builder.start(again);
  for (const { lambda, place } of lambdas) lowerInto(builder, lambda, given[place]);
  const typed = given.map((each, place) => (isPrimitive(formal(place)) ? converted(each, formal(place)) : each));
  const fixed = isSpread ? parameters.length - 1 : typed.length;
  const list = isSpread
    ? [...typed.slice(0, fixed), arrayOf(builder, typed.slice(fixed), parameters[fixed], at)]
    : typed;
  const isStatic = method.has("static");
  const { declared } = type;
  const isVirtual = declared && !isStatic && call.name !== "new" && !method.has("private") && !method.has("final");
  const body = (isVirtual && object?.isExact && bodyFor(declared, method)) || method;
  const { path, classpath } = builder.file;
  const dispatch =
    isVirtual && !object?.isExact && !declared.syntax.modifiers.words.includes("final")
      ? { targets: () => classpath.targetsOf(declared, method, path).map(calleeOf) }
      : undefined;
  // What `super` calls runs on an object of the present class.
  const isSuper = object?.isExact && object.value === builder.self;
  const receiver = isStatic ? undefined : isSuper ? builder.owner : declared;
  const result = builder.call(
    calleeOf(body),
    isStatic ? list : [object ?? NOTHING, ...list],
    returns,
    at,
    dispatch,
    receiver,
  );
  if (lambdas.length > 0) {
    const done: Label = {};
    builder.branch(ANY_TRUTH, again, done, at, true);
    builder.start(done);
  }
  return result;
}

/** A library gives a lambda what the object holds: a map's keys and values, or anything else's elements. */
function feedOf(builder: Builder, call: Pending, method: OutsideMethod, holder: Type): Feed {
  const { object, at } = call;
  const isMap = isSubtype(holder, "java.util.Map", builder.libraries);
  return (place, count) => {
    const isKey = isMap && count === 2 && place === 0;
    const stated = method.lambda?.[place];
    const type = stated
      ? outsideType(stated, holder, typesOf(call))
      : isKey
        ? (holder.parameters[0] ?? UNKNOWN)
        : elementOf(holder);
    const isAskedKey = place === 0 && (stated?.name ?? "$0") === "$0" && COMPUTES.test(call.name);
    if (isAskedKey && call.given[0].type !== LAMBDA) return call.given[0];
    if (!object) return { value: NOTHING.value, type };
    if (isKey) return builder.load({ op: "field", base: object.value, field: plainField("its keys") }, type, at);
    return elementPlace(builder, object, type, at).read();
  };
}

function lowerOutside(builder: Builder, call: Pending, method: OutsideMethod, known?: Type): Typed {
  const { written, given, at } = call;
  const holder = outsideOf(call.type)[0] ?? call.type;
  const lower = call.name === "forEach" ? lowerRepeated : lowerBody;
  for (const [place, each] of written.entries())
    if (isLambda(each)) given[place] = lower(builder, each, feedOf(builder, call, method, holder));
  if (SPELLS_OBJECT.test(call.name) && given.length === 1)
    given[0] = lowerImplicitCall(builder, given[0], "toString", at) ?? given[0];
  for (const each of given) {
    const task = each.type.declared && TASKS.find(([type]) => isSubtype(each.type, type, builder.libraries));
    if (task && (call.name === "new" || STARTS_TASK.test(call.name))) lowerImplicitCall(builder, each, task[1], at);
  }
  const object = call.name === "new" ? undefined : call.object;
  const stated = method.returns?.name === "this" ? call.type : outsideType(method.returns, holder, typesOf(call));
  return builder.call(method, object ? [object, ...given] : given, known ?? stated, at);
}

/** Runs a constructor on `call.object`. */
function lowerConstructor(builder: Builder, call: Pending): Typed {
  const { type, given, at } = call;
  const object = call.object as Typed;
  const found = methodIn(type, "new", typesOf(call), builder.libraries);
  if (found) lowerDeclared(builder, call, found);
  else if (type.declared) lowerGeneratedConstructor(builder, object, given, at);
  if (!type.declared) {
    const made = lowerOutside(builder, call, outsideMethod(builder, call), type);
    builder.store({ op: "field", base: object.value, field: plainField("its content") }, made, at);
  }
  return object;
}

function lowerSecuring(builder: Builder, object: Typed, declared: ClassSymbol, at: number): void {
  const owners = outsideOf(declared.type).map(({ name }) => name);
  for (const method of owners.length > 0 ? declared.methods : []) {
    const base = builder.libraries.method(owners, method.syntax.name, [], true);
    if (base.isSecuring && calleeOf(method).definition()?.mentions("throw")) builder.call(base, [object], UNKNOWN, at);
  }
}

export function lowerCreation(builder: Builder, { type: name, given: written, body, at }: Of<"new">): Typed {
  const stated = builder.resolve(name);
  const given = lowerArguments(builder, written);
  const call: Pending = { name: "new", at, type: stated, written, given };
  const own = ownMethod(builder, call);
  const copied = stated.parameters.length === 0 && stated.name.startsWith("java.util.") && given[0];
  const type = copied ? named(stated.name, copied.type.parameters) : stated;
  const made =
    own || !stated.declared
      ? lowerOutside(builder, call, own ?? outsideMethod(builder, call), type)
      : lowerConstructor(builder, { ...call, object: withOuter(builder, newObject(builder, type, at), at) });
  const { self } = builder;
  // What double braces hold is done to the new object.
  if (body?.methods.length === 0) builder.self = made.value;
  const local = body && lowerLocalClass(builder, body, [], at);
  builder.self = self;
  const declared = local?.type.declared ?? stated.declared;
  if (declared) lowerSecuring(builder, made, declared, at);
  if (!local) return made;
  builder.store(slotOf(made.value, "result"), local.result, at);
  return { value: made.value, type: stated.declared ? local.type : type, isExact: true };
}
