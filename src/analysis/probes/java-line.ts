import type { JavaChecker } from "../checkers/java/checker.js";
import { forEachOperand, targetOf } from "../engine/flow.js";
import type { Step } from "../hazard.js";
import type { Call, Callee, Instruction, Operand, Procedure } from "../ir/instructions.js";
import type { JavaDefinition } from "../ir/java/definitions.js";
import { LibraryMethod } from "../library/java/method.js";
import { append } from "../project/memo.js";
import { type Facts, harmsOf, isMark, type Label, stepsOf } from "../taint/labels.js";
import { whole } from "../taint/memory.js";
import type { Place } from "../taint/places.js";
import { isUnsafeFor, type Run } from "../taint/run.js";
import type { State } from "../taint/state.js";
import type { Need } from "../taint/summary.js";
import type { Value } from "../taint/values.js";
import { isOn, type Remarks, type Target, type Verdict } from "./remarks.js";

/** A call that has shown something of a value. */
interface Guard extends Facts {
  readonly step: Step;
  readonly isTest: boolean;
}

export function calleeOf({ callee }: Call): Callee | undefined {
  return callee.op === "function" ? callee.callee : undefined;
}

export function isUndescribed(callee: Callee | undefined): callee is LibraryMethod {
  return callee instanceof LibraryMethod && !callee.isListed && callee.rows.length === 0;
}

function addsTo(known: Facts | undefined, { lacks, cleared }: Facts): boolean {
  return ((lacks & ~(known?.lacks ?? 0)) | (cleared & ~(known?.cleared ?? 0))) !== 0;
}

/** The parameters and calls that a call's arguments may be made from, whatever the path. */
function originsOf({ blocks, parameters }: Procedure, call: Call): (number | Call)[] {
  const setters = new Map<number | undefined, Instruction[]>();
  for (const each of blocks.flatMap(({ instructions }) => instructions)) append(setters, targetOf(each), each);
  const registers = new Set<number>();
  const visit = (operand: Operand): void => {
    if (operand.op === "register") registers.add(operand.register);
  };
  forEachOperand(call, visit);
  const origins: (number | Call)[] = [];
  for (const register of registers) {
    if (register < parameters) origins.push(register);
    for (const setter of setters.get(register) ?? []) {
      if (setter.op === "call") origins.push(setter);
      forEachOperand(setter, visit);
    }
  }
  return origins;
}

/** Why input may have been missed on its way to a call's arguments. */
function blindSpotsOf(definition: JavaDefinition, procedure: Procedure, call: Call): Omit<Verdict, "message"> {
  const { path, startLine } = definition;
  let kind: Verdict["kind"] = "unproven";
  const because = originsOf(procedure, call).flatMap((origin): Step[] => {
    if (typeof origin === "number") {
      const { name } = procedure.registers[origin];
      const message = `\`${name}\` is a parameter, which is input only where a framework or a caller makes it so, or with --threats library.`;
      return name === "this" ? [] : [{ path, line: startLine, message }];
    }
    const callee = calleeOf(origin);
    const at = (message: string): Step[] => [
      { path, line: origin.site.line, message: `\`${callee?.name}\` ${message}.` },
    ];
    if (callee instanceof LibraryMethod && callee.rows.some(({ source }) => source === "local" || source === "decoded"))
      return at("gives local input, which counts only with --threats local");
    if (!isUndescribed(callee) && (callee instanceof LibraryMethod || hasBody(origin))) return [];
    kind = "unknown";
    return at("is unknown code, which is not taken to give input");
  });
  return { kind, because };
}

function hasBody(call: Call): boolean {
  return calleeOf(call)?.definition() !== undefined || (call.dispatch?.targets().length ?? 0) > 0;
}

/** Adds to `found` what the analysis of Java knows at the target, in its own method and in its callers. */
export function javaLineProbe(target: Target, found: Remarks): JavaChecker {
  const guards = new WeakMap<Place, Guard[]>();
  /** The sinks, by harm and name, that input has reached. */
  const reached = new Set<string>();

  function note(origin: Place, { lacks, cleared }: Facts, step: Step, isTest: boolean): void {
    const known = guards.get(origin) ?? [];
    const guard = { lacks, cleared, step, isTest };
    if (known.every((other) => other.isTest !== isTest || addsTo(other, guard))) guards.set(origin, [...known, guard]);
  }

  function onCall(run: Run, state: State, call: Call, given: readonly Value[], result: Value | undefined): void {
    const name = calleeOf(call)?.name;
    const labels = given.flatMap((value) => whole(state, value));
    for (const proofs of [result?.test?.ifTrue, result?.test?.ifFalse, state.proofs])
      for (const [origin, facts] of proofs ?? []) note(origin, facts, run.step(`\`${name}\` tests it.`), true);
    for (const label of result?.labels ?? []) {
      if (addsTo(undefined, label) && labels.every((earlier) => addsTo(earlier, label)))
        note(label.origin, label, run.step(`\`${name}\` sanitises it.`), false);
    }
  }

  /** A test holds for every copy of a value. A sanitiser may have cleaned another copy, so it is named only if needed. */
  function guardsOf(label: Label): Step[] {
    const all: Guard[] = [];
    for (let place: Place | undefined = label.origin; place; place = place.parent)
      all.push(...(guards.get(place) ?? []));
    let { lacks, cleared } = label;
    return all
      .sort((a, b) => Number(b.isTest) - Number(a.isTest))
      .flatMap((guard) => {
        if (!((guard.lacks & lacks) | (guard.cleared & cleared))) return [];
        [lacks, cleared] = [lacks & ~guard.lacks, cleared & ~guard.cleared];
        return guard.step;
      });
  }

  function verdictOn(run: Run, state: State, { harm, label, through, sink }: Need): Verdict | undefined {
    const takes = `${label.kind ? "Input" : "The caller's data"} reaches ${sink.message}, a sink (${harm})`;
    const source = stepsOf(label.trail).slice(0, label.kind ? 1 : 0);
    const isSecured = through && (!isUnsafeFor(through, harm) || through.origin.within(state.secured));
    if (isSecured) return { kind: "guard", message: `${takes}, but its object is safely set up.`, because: source };
    const isCleared = (label.cleared & harmsOf([harm])) !== 0;
    if (isCleared || !run.world.rules.get(harm)?.some((rule) => rule.canHarm(label))) {
      const tests = guardsOf(label);
      const why = isCleared
        ? "it has been cleared of that harm"
        : tests.length > 0
          ? "it lacks the characters that would do harm there"
          : "its type, or the text that stands before it, makes it harmless";
      return { kind: "guard", message: `${takes}, but ${why}.`, because: [...source, ...tests] };
    }
    if (!label.kind) return undefined;
    const guesses = label.doubt > 0 ? ", if unknown code passes it on" : "";
    return { kind: "unsafe", message: `${takes}${guesses}.`, because: [...stepsOf(label.trail), ...guardsOf(label)] };
  }

  function onReach(run: Run, state: State, need: Need): void {
    const { harm, label, sink } = need;
    const here = run.step("");
    if (isMark(label) || label.kind === "parameter" || !(isOn(target, here) || isOn(target, sink))) return;
    const verdict = verdictOn(run, state, need);
    if (!verdict) return;
    reached.add(`${harm} ${sink.message}`);
    found.drop(`idle ${harm} ${sink.message}`, sink);
    found.add(`${harm} ${sink.message}`, here, verdict);
  }

  function describe(definition: JavaDefinition, procedure: Procedure, call: Call): void {
    const place = { path: definition.path, line: call.site.line };
    const callee = calleeOf(call);
    const add = (verdict: Verdict): void => found.add(`call ${callee?.name}`, place, verdict);
    const name = `\`${callee?.name}\``;
    if (isUndescribed(callee))
      add({ kind: "unknown", message: `${name} has no row in any library file, so it is taken to do no harm.` });
    else if (callee instanceof LibraryMethod) {
      for (const [harm, subject] of callee.rows.flatMap(({ sinks = {} }) => Object.entries(sinks))) {
        const operands = callee.placesOf(subject, call.arguments.length).map((at) => call.arguments[at]);
        if (operands.length === 0) continue;
        const message = `${name} is a sink (${harm}), which no input was seen to reach.`;
        if (!reached.has(`${harm} ${name}`))
          found.add(`idle ${harm} ${name}`, place, {
            ...blindSpotsOf(definition, procedure, { ...call, arguments: operands }),
            message,
          });
      }
    } else if (!hasBody(call))
      add({ kind: "unknown", message: `${name} has no body in the project, so it is taken to do no harm.` });
    else {
      const bodies = [callee, ...(call.dispatch?.targets() ?? [])].flatMap((each) => each?.definition() ?? []);
      const because = bodies.map(({ path, startLine }) => ({ path, line: startLine, message: "This is its body." }));
      add({ kind: "summary", message: `${name} is judged by its body.`, because });
    }
  }

  return {
    rules: [],
    watcher: { onCall, onReach },
    inspect(definition) {
      if (definition.path !== target.path || definition.startLine > target.last || definition.endLine < target.first)
        return [];
      const procedure = definition.lower();
      for (const each of procedure.blocks.flatMap(({ instructions }) => instructions))
        if (each.op === "call" && isOn(target, { path: target.path, line: each.site.line }))
          describe(definition, procedure, each);
      return [];
    },
  };
}
