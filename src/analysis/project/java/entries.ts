/** Which of a method's parameters come from outside, and what becomes of its result. */
import { definitionsIn, type JavaDefinition } from "../../ir/java/definitions.js";
import { outsideOf, overrides } from "../../ir/java/members.js";
import type { ClassSymbol, MethodSymbol } from "../../ir/java/symbols.js";
import type { Modifiers } from "../../ir/java/syntax.js";
import { isPrimitive, simpleName, type Type, unboxed } from "../../ir/java/types.js";
import type { JavaLibrary } from "../../library/java/library.js";
import type { Source } from "../../library/java/rows.js";
import { type Annotation, annotationsOf } from "./annotations.js";
import { type Constraint, constraintsOf, segmentsOf } from "./constraints.js";

export type Input = Source | "library" | "parameter";

/** How a function is reached from outside. */
export interface Entry {
  /** By parameter, the object first. A `parameter` is one of a public method, which nothing says is hostile. */
  readonly inputs: readonly (Input | undefined)[];
  /** What becomes of a handler's result: the body of a `page`, one that a browser may have `negotiated`, or a `view`. */
  readonly result?: "page" | "negotiated" | "view";
  /** An annotation or a call of its own asks for that role. */
  readonly isForAdministrators?: boolean;
  /** An annotation of the project's has its input checked elsewhere. */
  readonly isValidatedByAspect?: boolean;
  readonly constraints?: readonly Constraint[];
  /** The parameters that are one segment of the request's path. */
  readonly segments?: readonly number[];
}

/** A framework sends what these hold. */
const WRAPPER = /\.((Response|Http)Entity|Mono|Uni|Callable|DeferredResult|CompletableFuture|CompletionStage)$/;
const ROLES = /(PreAuthorize|Secured|RolesAllowed|RequiresRoles|SaCheckRole)$/;
const ADMINISTRATOR = /^(check|assert|require|ensure)(Is)?Admin\w*$|^"?(ROLE_)?ADMIN"?$/;
const NO_OBJECT: Entry["inputs"] = [undefined];
const BROWSERS_HEADER = /accept|agent|content|cookie|forwarded|host|origin|referer/i;
const TEXT = /^java\.lang\.(String|CharSequence|StringBuilder|StringBuffer)$/;

/** By its name, an application's own annotation takes a parameter from the request. */
const RESOLVED = /Header|Param|Query|Body|Cookie|Path|Json|Form/;

function canHoldText(type: Type, library: JavaLibrary): boolean {
  const element = { ...type, dimensions: 0 };
  if (isPrimitive(unboxed(element))) return type.dimensions > 0 && /^(byte|char)$/.test(type.name);
  if (type.declared?.syntax.kind === "enum" || library.isHarmless(type.name)) return false;
  const isHolder = type.name.startsWith("java.util.") && type.parameters.length > 0;
  return !isHolder || type.parameters.some((each) => canHoldText(each, library));
}

/** The project makes such an argument itself, mostly from the session or the database. */
function hasResolver({ syntax, file }: ClassSymbol): boolean {
  const resolvers = file.classpath.implementersOf(
    "org.springframework.web.method.support.HandlerMethodArgumentResolver",
  );
  return resolvers
    .flatMap(definitionsIn)
    .some((each) => each.name === "supportsParameter" && each.mentions(syntax.name));
}

/** A framework fills texts, collections and the project's beans from the request, and gives other types itself. */
function isBound({ name, declared }: Type, library: JavaLibrary): boolean {
  if (declared) return declared.syntax.kind !== "interface" && !hasResolver(declared);
  const listed = library.classOf(name);
  if (listed)
    return (
      TEXT.test(name) ||
      name === "java.util.Optional" ||
      library.isSubtype(name, "java.util.Collection") ||
      listed.has("bound")
    );
  return name === "byte" || /(Dto|DTO|Vo|VO|Form|Params?|Query|Bean|Req)$/.test(name);
}

/** It and the methods that it overrides, whose annotations count for it. */
function declarationsOf(method: MethodSymbol): MethodSymbol[] {
  const inherited = method.has("static") || method.has("private") ? [] : method.owner.lineage.slice(1);
  return [
    method,
    ...inherited.flatMap(
      ({ declared }) => declared?.methodsCalled(method.syntax.name).filter((base) => overrides(method, base)) ?? [],
    ),
  ];
}

/**
 * Which parameter of a remote procedure holds its message, or −1. A generated service gives its answer to an observer,
 * and a protocol that is built on Netty passes the channel along. `isInherited` says that a base is out of sight.
 */
function messageOf({ parameters, syntax }: MethodSymbol, isInherited: boolean, library: JavaLibrary): number {
  const names = parameters.map(({ name }) => name);
  if (names.length === 2 && names[1] === "io.grpc.stub.StreamObserver") return 0;
  if (!isInherited || !syntax.modifiers.annotations.some(({ name }) => name === "Override")) return -1;
  const answers = names.some((name) => name.endsWith("Observer") || name === "io.netty.channel.ChannelHandlerContext");
  return answers ? names.findIndex((name) => /(Request|Command)$/.test(name) && !library.classOf(name)) : -1;
}

/** It implements an operation of an RMI interface, or of a service that Thrift has generated. */
function isRemoteOperation([method, ...bases]: readonly MethodSymbol[]): boolean {
  const isRemote = ({ name }: Type): boolean => name === "java.rmi.Remote";
  if (bases.some(({ owner }) => owner.syntax.kind === "interface" && owner.lineage.some(isRemote))) return true;
  const { syntax, owner } = method;
  const isOverride = bases.length > 0 || syntax.modifiers.annotations.some(({ name }) => name === "Override");
  return isOverride && owner.outer === undefined && owner.supertypes.some(({ name }) => name.endsWith(".Iface"));
}

/**
 * No link or form leads a browser to the handler, so none shows its result: it takes neither GET nor POST, or only a
 * POST with a bean for its body or with a header of its own.
 */
function isOnlyForScripts({ syntax, file, parameters }: MethodSymbol): boolean {
  const verbs = syntax.modifiers.annotations.flatMap(({ name, values: { method } }) => {
    const written = name.endsWith("Mapping") && method ? file.tokens.join(method.first, method.last) : simpleName(name);
    return written.match(/\b(GET|POST|PUT|PATCH|DELETE)(?=Mapping$|\b)/gi) ?? [];
  });
  const isAmong = (wanted: RegExp): boolean => verbs.some((verb) => wanted.test(verb));
  const needsScript = parameters.some((type, at) =>
    syntax.parameters[at].modifiers.annotations.some(({ name, values }) => {
      if (values.required || values.defaultValue) return false;
      if (simpleName(name) === "RequestBody") return type.declared !== undefined;
      const header = values.value ?? values.name;
      const named = header ? file.tokens.join(header.first, header.last) : syntax.parameters[at].name;
      return simpleName(name) === "RequestHeader" && TEXT.test(type.name) && !BROWSERS_HEADER.test(named);
    }),
  );
  return verbs.length > 0 && !isAmong(/GET/i) && (needsScript || !isAmong(/POST/i));
}

function resultOf(method: MethodSymbol, annotations: readonly Annotation[], handler: string): Entry["result"] {
  const { returns } = method;
  const isEntity = /\.(Response|(Response|Http)Entity)$/.test(returns.name) && !returns.declared;
  const body = returns.parameters.length === 1 && WRAPPER.test(returns.name) ? returns.parameters[0] : returns;
  const isBody = handler === "body" || isEntity || annotations.some(({ row }) => row?.body);
  if (handler === "none") return undefined;
  if (!isBody || /View$/.test(returns.name))
    return TEXT.test(body.name) || /View$/.test(returns.name) ? "view" : undefined;
  if (isOnlyForScripts(method)) return undefined;
  const types = annotations
    .map(({ row, textsOf }) => (row?.produces ? textsOf(row.produces) : []))
    .find(({ length }) => length > 0);
  const isText = TEXT.test(body.name) && returns.dimensions === 0;
  if (types) return types.some((type) => /html|svg|\*\/\*/i.test(type)) && (isText || isEntity) ? "page" : undefined;
  return isText ? "negotiated" : undefined;
}

function asksForAdministrator({ owner, span, method }: JavaDefinition): boolean {
  const { tokens } = owner.file;
  const guards = [...(method?.syntax.modifiers.annotations ?? []), ...owner.syntax.modifiers.annotations].filter(
    ({ name }) => ROLES.test(name),
  );
  const stated = guards.flatMap(({ values }) => Object.values(values)).flatMap((value) => tokens.textsIn(value));
  return stated.some((text) => /admin/i.test(text)) || tokens.textsIn(span).some((text) => ADMINISTRATOR.test(text));
}

export function entryOf(definition: JavaDefinition, library: JavaLibrary): Entry {
  const { method, isStatic } = definition;
  if (!method) return { inputs: [] };
  const { owner, parameters, syntax } = method;
  const declarations = declarationsOf(method);
  const isPublic = method.has("public") || owner.syntax.kind === "interface";
  const marksAt = (modifiersOf: (each: MethodSymbol) => Modifiers): Annotation[] => {
    const all: Annotation[] = [];
    for (const each of declarations) all.push(...annotationsOf(modifiersOf(each), each.owner, library));
    return all;
  };
  const own = marksAt((each) => each.syntax.modifiers);
  const around = marksAt((each) => each.owner.syntax.modifiers);
  const isOperation = isPublic && !isStatic && syntax.name !== "new";
  // A class's mapping makes no handler of a method that has none, but a service's annotation does.
  const byClass = around.filter(({ row }) => isOperation && row?.handler === "none");
  const handler = [...own, ...byClass].find(({ row }) => row?.handler)?.row?.handler;
  const bases = isStatic ? [] : outsideOf(owner.type).map(({ name }) => name);
  const overridden = bases.length > 0 ? library.method(bases, syntax.name, parameters, false) : undefined;
  const received = overridden?.rows.flatMap(({ receives }) => overridden.placesOf(receives, parameters.length)) ?? [];
  const isSetter =
    isOperation && /^set[A-Z]/.test(syntax.name) && bases.some((name) => library.classOf(name)?.has("setters"));
  const isExposed =
    isPublic &&
    (owner.syntax.modifiers.words.includes("public") || owner.syntax.name === "" || declarations.length > 1);
  const isInherited = declarations.length === 1 && bases.some((name) => !library.classOf(name));
  const message = isOperation ? messageOf(method, isInherited, library) : -1;
  const isRemote = isOperation && isRemoteOperation(declarations);
  const inputs = parameters.map((type, at): Input | undefined => {
    if (!canHoldText(type, library)) return undefined;
    const marks = marksAt((each) => each.syntax.parameters[at].modifiers);
    const stated = marks.find(({ row }) => row?.source)?.row?.source;
    if (stated) return stated;
    const isResolved = marks.some(({ row, name }) => !row && RESOLVED.test(simpleName(name)));
    if ((handler && isResolved && TEXT.test(type.name)) || at === message || isRemote) return "remote";
    const isPlain = marks.every(
      ({ row, name }) => row?.neutral || /^(Nullable|NonNull|NotNull|Nonnull)$/.test(simpleName(name)),
    );
    if (
      received.includes(at) ||
      ((handler || (isSetter && own.length === 0)) &&
        isPlain &&
        isBound(type, library) &&
        !(isSetter && /(Service|Dao|DAO|Manager)$/.test(type.name)))
    )
      return "remote";
    if (syntax.name === "main" && isStatic) return "local";
    return isExposed && !handler ? "parameter" : undefined;
  });
  return {
    constraints: handler && constraintsOf(method, declarations, [...own, ...around], library),
    segments: handler && segmentsOf(declarations, [...own, ...around], library),
    inputs: isStatic ? inputs : NO_OBJECT.concat(inputs),
    isForAdministrators: handler && asksForAdministrator(definition),
    isValidatedByAspect: own.some(
      ({ row, name }) => !row && /(Sql|SQL|Xss|XSS|Inject)\w*(Valid|Check|Filter)|Saniti[sz]/.test(simpleName(name)),
    ),
    result: handler && resultOf(method, [...own, ...around], handler),
  };
}
