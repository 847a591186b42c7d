/** Probes that find where untrusted data is given to code that neither a body nor a library file describes. */
import type { JavaChecker } from "../checkers/java/checker.js";
import type { Invocation } from "../engine/calls.js";
import type { Checker, Event, Hooks } from "../engine/checker.js";
import type { Run } from "../engine/run.js";
import type { State } from "../engine/state.js";
import { contentOf, partsOf } from "../engine/strings.js";
import type { LibraryMethod } from "../library/java/method.js";
import type { JavaClasspath } from "../project/java/classpath.js";
import type { Label } from "../taint/labels.js";
import { whole } from "../taint/memory.js";
import { WEAK } from "../taint/run.js";
import { probeOf } from "./facts.js";
import { calleeOf, isUndescribed } from "./java-line.js";

export interface Reached {
  /** As the key of a row in a library file's `calls`. */
  readonly name: string;
  /** As such a row counts it. */
  readonly argument: number;
  /** From the project's root. */
  readonly path: string;
  readonly line: number;
}

/** The harm of the sink that stands for an unknown call. The argument's number follows it. */
const UNKNOWN = "unknown ";

function watch(run: Run, found: Reached[]): Hooks {
  function sink(state: State, event: Event): void {
    const { detail, actor: name = "", within } = event;
    if (!detail?.startsWith(UNKNOWN)) return;
    const { path, line } = within ?? { path: run.path, line: run.at.site.line };
    const argument = Number(detail.slice(UNKNOWN.length));
    for (const value of partsOf(event.value)) {
      if (!value.taint && value.isOpen) run.defer(state, { ...event, value });
      const isSame = (other: Reached): boolean =>
        other.line === line && other.name === name && other.argument === argument && other.path === path;
      if (value.taint && value.taint.source !== "random" && !found.some(isSame))
        found.push({ name, argument, path, line });
    }
  }

  function onCall(state: State, { call, name, values, isOpaque }: Invocation): void {
    if (!isOpaque || call.callee.op !== "function" || call.callee.callee.definition()) return;
    for (const [at, given] of values.entries()) {
      const { kind } = call.arguments[at].type;
      const value = kind === "integer" || given.taint ? given : contentOf(run.terms, state, given);
      if (kind !== "float") sink(state, { kind: "sink", value, detail: UNKNOWN + at, subject: () => "", actor: name });
    }
  }

  return { on: { sink }, onCall };
}

export function unknownCallsProbe(take: (reached: Reached) => void): Checker {
  return probeOf<Reached[], Reached[]>(
    () => [],
    watch,
    (found) => found,
    (found) => found.forEach(take),
  );
}

/** A class that some library file lists has all its harmful methods listed. */
function isOfListedClass({ name }: LibraryMethod, path: string, classpath: JavaClasspath): boolean {
  const simple = /^new (.*)|^(.*)\./.exec(name)?.slice(1).join("");
  if (!simple) return false;
  const { libraries } = classpath;
  // Another library's class may have the same simple name, which the file then spells with its package.
  const { tokens } = classpath.fileAt(path);
  for (let at = 2; at < tokens.length; at++) {
    if (tokens.text(at) !== simple) continue;
    let qualified = simple;
    for (let dot = at - 1; tokens.text(dot) === "."; dot -= 2) qualified = `${tokens.text(dot - 1)}.${qualified}`;
    if (/^[a-z]\w*\./.test(qualified)) return libraries.classNamed(qualified) !== undefined;
  }
  return libraries.classCalled(simple) !== undefined;
}

function keyOf({ name, member }: LibraryMethod): string {
  return member === "new" ? `${name.slice("new ".length)}.new` : name === member ? `.${name}` : name;
}

export function javaUnknownCallsProbe(take: (reached: Reached) => void): JavaChecker {
  return {
    rules: [],
    watcher: {
      onCall({ subject: { path, context }, world }, state, call, given) {
        const method = calleeOf(call);
        if (!isUndescribed(method)) return;
        // A callee is given labels that are not weak only where its callers have input.
        const isInput = ({ kind }: Label): boolean =>
          kind ? !["unsafe", "random", "parameter"].includes(kind) : !((context?.labelled ?? WEAK) & WEAK);
        for (const [argument, value] of given.slice(Number(method.hasObject)).entries())
          if (whole(state, value).some(isInput) && !isOfListedClass(method, path, world.classpath))
            take({ name: keyOf(method), argument, path, line: call.site.line });
      },
    },
  };
}
