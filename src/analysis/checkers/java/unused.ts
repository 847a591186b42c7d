/** Code that nothing runs. Callers are found by name, so what is taken for unused has none even by that loose measure. */
import { definitionsIn, type JavaDefinition } from "../../ir/java/definitions.js";
import { TEST_PATH } from "../../ir/java/members.js";
import type { ClassSymbol } from "../../ir/java/symbols.js";
import type { Modifiers } from "../../ir/java/syntax.js";
import { simpleName } from "../../ir/java/types.js";
import type { JavaClasspath } from "../../project/java/classpath.js";
import { callsIn } from "./spots.js";

/** In files. Fewer may be only the part of a project that is in sight. */
const SMALLEST_PROJECT = 50;
/** Fewer may be a library's own samples. */
const FEWEST_CONTROLLERS = 3;
/** Code with more callers, and callers of those, is taken to be in use. */
const MOST_CALLERS = 24;
/** No framework finds code by these. */
const INERT = /^(Override|Deprecated|SuppressWarnings|SafeVarargs|Slf4j|Log4j2?|SneakyThrows|UtilityClass)$/;
const HELPERS = /(Utils?|Helper|Kit|Tools?)$/;

function isMarked({ annotations }: Modifiers): boolean {
  return annotations.some(({ name }) => !INERT.test(simpleName(name)));
}

/** A framework or a setting may make its objects, and call them through a supertype. */
function isPlugged({ syntax, outer }: ClassSymbol): boolean {
  return isMarked(syntax.modifiers) || (syntax.supertypes.length > 0 && !outer) || syntax.kind !== "class";
}

/** Its code runs only as its own, so what nothing here calls is no one else's to call. */
function isApplication(classpath: JavaClasspath): boolean {
  const paths = ["RequestMapping", "Controller", "RestController"].flatMap((name) => classpath.filesCalling(name));
  return new Set(paths.filter((path) => !TEST_PATH.test(path))).size >= FEWEST_CONTROLLERS;
}

/** The code that may run it, or undefined if something outside the source may. */
function runnersOf(definition: JavaDefinition, classpath: JavaClasspath): JavaDefinition[] | undefined {
  const { name, owner, method, isStatic, path } = definition;
  const own = owner.syntax.name;
  const callersAmong = (paths: readonly string[], called: string): JavaDefinition[] | undefined => {
    const others = paths.filter((each) => each === path || !TEST_PATH.test(each));
    return others.length > MOST_CALLERS ? undefined : callsIn(classpath, others, called).map((call) => call.definition);
  };
  if (owner.file.syntax.package === "" || (method && isMarked(method.syntax.modifiers))) return undefined;
  // A helper's `main` only tries it out.
  if (name === "main" && isStatic) return HELPERS.test(own) ? [] : undefined;
  if (!method) {
    const isNamed = classpath.filesCalling(own).some((each) => each !== path && !TEST_PATH.test(each));
    return isNamed || isPlugged(owner) || owner.outer ? undefined : [...definitionsIn(owner)];
  }
  if (isStatic || method.has("private")) return callersAmong(isStatic ? classpath.callersOf(definition) : [path], name);
  if (isPlugged(owner)) return undefined;
  if (owner.syntax.supertypes.length === 0) return callersAmong(classpath.filesCalling(name), name);
  // A nested class is called through its supertype, once something has made one.
  const makers = callersAmong(classpath.filesCalling(own), own);
  return makers?.length ? makers : undefined;
}

function isNeverRun(definition: JavaDefinition, classpath: JavaClasspath): boolean {
  const seen = new Set([definition]);
  for (const each of seen) {
    const runners = runnersOf(each, classpath);
    if (!runners || seen.size > MOST_CALLERS) return false;
    for (const runner of runners) seen.add(runner);
  }
  return true;
}

/** A static method that nothing but tests calls. */
function isUncalledHelper(definition: JavaDefinition, classpath: JavaClasspath): boolean {
  const { name, isStatic, method, owner, path } = definition;
  return (
    isStatic &&
    name !== "main" &&
    method?.syntax.modifiers.annotations.length === 0 &&
    owner.file.syntax.package !== "" &&
    classpath.callersOf(definition).every((caller) => TEST_PATH.test(caller) && caller !== path)
  );
}

/** How many guesses it takes that a function ever runs. A library's may well be called by its users. */
export function doubtOfUse(definition: JavaDefinition, classpath: JavaClasspath, isEntry: boolean): number {
  if (classpath.size < SMALLEST_PROJECT) return 0;
  if (!isEntry && !TEST_PATH.test(definition.path) && isApplication(classpath) && isNeverRun(definition, classpath))
    return 2;
  return Number(isUncalledHelper(definition, classpath));
}
