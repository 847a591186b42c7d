import type { Invocation } from "../engine/calls.js";
import type { Checker, Event, Hooks, Outcome } from "../engine/checker.js";
import type { Run } from "../engine/run.js";
import type { State } from "../engine/state.js";
import { rootOf, type Term } from "../engine/terms.js";
import type { Callee } from "../ir/instructions.js";
import { probeOf } from "./facts.js";
import { Reach } from "./reach.js";
import { isOn, Remarks, type Target, type Verdict } from "./remarks.js";
import { fateOf, type Handling, termsIn, VERDICTS } from "./verdicts.js";

function unknownAs(name: string, callee: Callee | undefined): Verdict {
  const body = callee?.definition();
  const why = !callee
    ? "it is called through a pointer"
    : body
      ? "its body is too long, too deep or too tangled to follow"
      : "no body is in sight, and no library file describes it";
  return {
    kind: "unknown",
    message: `${name} is unknown code: ${why}. It is taken to do no harm.`,
    because: body ? [{ path: body.path, line: body.startLine, message: "This is its body." }] : [],
  };
}

function watch(run: Run, remarks: Remarks, target: Target): Hooks {
  const { path, world } = run;
  const reach = new Reach(run);
  const handlings = new Map<Term, Handling[]>();
  const tested = new Map<unknown, Set<Term>>();
  const here = (): { path: string; line: number } => ({ path, line: run.at.site.line });

  function onEvent(state: State, event: Event): void {
    if (!isOn(target, here()) && !(event.within && isOn(target, event.within))) return;
    const verdict = VERDICTS[event.kind]?.({ run, state, handlings, tested }, event);
    if (!verdict) return;
    const { kind, within, subject } = event;
    const inner = within && { path: within.path, line: within.line, message: "The callee does it here." };
    const because = [...(verdict.because ?? []), ...(inner && !isOn(target, inner) ? [inner] : [])];
    remarks.add(`${kind} ${subject()} ${within?.line}`, here(), { ...verdict, because });
  }

  function onCall(_: State, { call, name, values, isOpaque }: Invocation): void {
    const callee = call.callee.op === "function" ? call.callee.callee : call.target;
    const behaviour = callee && world.behaviourOf(callee);
    const [row, summary] = behaviour && "row" in behaviour ? [behaviour.row] : [undefined, behaviour?.summary];
    reach.onCall(call, !(callee?.neverReturns || row?.exits || summary?.cases.length === 0));
    if (row) return;
    const { line } = call.site;
    for (const term of values.flatMap(termsIn).filter(({ kind }) => kind !== "number")) {
      const known = handlings.get(term) ?? [];
      if (!known.some((other) => other.name === name && other.line === line))
        handlings.set(term, [...known, { name, line, isUnknown: isOpaque }]);
    }
    if (!isOn(target, here())) return;
    const body = summary && callee?.definition();
    if (isOpaque) remarks.add(`call ${name}`, here(), unknownAs(name, callee));
    else if (body) {
      const because = [{ path: body.path, line: body.startLine, message: "This is its body." }];
      remarks.add(`call ${name}`, here(), { kind: "summary", message: `${name} is judged by its body.`, because });
    }
  }

  function onEnd(outcomes: readonly Outcome[]): void {
    for (const { state, value } of outcomes) {
      for (const [term, resource] of state.resources) {
        const place = { path, line: resource.acquired?.site.line ?? 0 };
        if (!isOn(target, place) || resource.isPresumed) continue;
        const isReturned = value !== undefined && rootOf(value) === term;
        remarks.add("resource", place, fateOf({ run, state, handlings, tested }, resource, isReturned));
      }
    }
    const code = run.procedure.blocks
      .flatMap(({ instructions, exit }) => [...instructions, exit])
      .filter(({ op, site }) => op !== "jump" && op !== "end" && isOn(target, { path, line: site.line }));
    if (code.length === 0) return;
    const toAll = reach.obstaclesTo((at) => code.includes(at));
    const because = toAll ?? code.flatMap((one) => reach.obstaclesTo((at) => at === one) ?? []);
    // Another configuration's run may reach it, and then takes this topic over with nothing to say.
    const verdict: Verdict =
      toAll || because.length > 0
        ? { kind: "unreached", message: toAll ? "No path reaches it." : "No path reaches a part of it.", because }
        : { kind: "guard", message: "" };
    remarks.add("reach", { path, line: target.first }, verdict);
  }

  function onTest(state: State, condition: Term): void {
    reach.onTest(state, condition);
    tested.set(run.at, new Set([...(tested.get(run.at) ?? []), ...termsIn(condition)]));
  }

  const on = Object.fromEntries(Object.keys(VERDICTS).map((kind) => [kind, onEvent]));
  return { on, onCall, onEnd, onTest };
}

/** Adds to `found` what the analysis of C and C++ knows at the target, in its own function and in its callers. */
export function lineProbe(target: Target, found: Remarks): Checker {
  return probeOf(
    () => new Remarks(),
    (run, remarks) => watch(run, remarks, target),
    ({ entries }) => entries,
    (entries) => {
      for (const [topic, remark] of entries) found.keep(topic, remark);
    },
  );
}
