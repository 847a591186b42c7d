import type { Checker, Event, Hooks, Rule } from "../engine/checker.js";
import { localTerm } from "../engine/evaluate.js";
import { hasCall } from "../engine/flow.js";
import { backingOf, regionOf } from "../engine/memory.js";
import { intervalOf } from "../engine/ranges.js";
import type { Report } from "../engine/report.js";
import type { Run } from "../engine/run.js";
import type { State } from "../engine/state.js";
import { isWithin, rootOf, type Term } from "../engine/terms.js";
import type { Note } from "../engine/witness.js";
import type { Argument, Field, Site } from "../ir/instructions.js";
import { excessOf } from "./extremes.js";
import {
  guessesOfDistance,
  hasGuessedErrorCode,
  hasMissedAlternatives,
  hasSkippedAssignment,
  hasTurned,
  isInUnion,
  isSetByTwinSwitch,
  mayBeSetByEarlierTurn,
  mayHaveSkippedLoop,
} from "./guesses.js";

const UNINITIALISED: Rule = {
  id: "uninitialised-value",
  cwe: 457,
  evidence: {
    /** No branch lies between its declaration and its use. */
    certain: 0.9,
    /** A pointer that is released or reached through, or a value that is returned or decides a branch. */
    used: 0.65,
    /** It is passed to a function. */
    copied: 0.45,
    /** It is stored, and may never be looked at. */
    stored: 0.4,
    /** A buffer that nothing has written is read or sent. */
    buffer: 0.6,
    /** An element is read that lies past all that the array's stores can reach. */
    "set in part": 0.45,
    /** A struct is sent or given whole, with a member that has not been set. */
    member: 0.4,
    /** A variable that nothing has written is given to a function that can only read it. */
    shown: 0.3,
    conditional: 0.25,
  },
  examples: {
    flawed: "int f(int n) { char *p; if (n < 0) goto out; p = malloc(8); out: free(p); return n; }",
    safe: "int f(int n) { int v; if (n > 0) v = 1; return n > 0 ? v : 0; }",
  },
};

/** A callee that was to set a variable has failed, and some macro that is not in sight mostly tests for that. */
function isLentSince({ procedure, at }: Run, variable: Term, declared: Note | undefined): boolean {
  const lends = ({ value, isReadOnly }: Argument): boolean =>
    !isReadOnly && value.op === "local" && variable.kind === "local" && value.local === variable.value;
  const isBetween = ({ line, column }: Site): boolean =>
    line >= (declared?.site.line ?? 0) && (line - at.site.line || column - at.site.column) <= 0;
  return hasCall(procedure, (call) => isBetween(call.site) && call.arguments.some(lends));
}

/** The first argument is where a call such as `memcpy` writes. */
function isDestination({ at, describer }: Run, { subject }: Event): boolean {
  return at.op === "call" && at.arguments.length > 1 && describer.value(at.arguments[0].value) === subject();
}

function start(run: Run): Hooks {
  function use(state: State, event: Event): void {
    const root = rootOf(event.value);
    if (root.kind !== "undefined" || event.detail === "perhaps") return;
    // A member that is not in sight may be an array, which a callee fills.
    const mayBeArray = root.left?.field?.owner === "";
    if (mayBeArray && (event.within ? event.kind === "dereference" : isDestination(run, event))) return;
    const cause = root.origin?.note;
    const name = root.origin?.callee ?? event.subject();
    const time = cause?.time ?? root.value;
    let isCertain = state.doubt === 0 && !event.within && event.detail !== "store";
    for (let step = state.trail; step && step.time > time; step = step.previous) {
      isCertain &&= step.at.op === "set" || step.at.op === "store";
    }
    const isOnHeap = root.left !== undefined && rootOf(root.left).kind !== "local";
    isCertain &&= !isOnHeap || (cause !== undefined && run.at.op !== "call") || state.progress <= 2;
    // A callee that releases its own output does so only under conditions that its summary has lost.
    const isOutput =
      run.at.op === "call" &&
      run.at.arguments.some(({ value }) => value.op === "local" && root.left === localTerm(run, value.local));
    const isLeftByCallee =
      root.left !== undefined &&
      (isOutput ||
        backingOf(state, root.left).isLent === true ||
        (isCertain && isLentSince(run, rootOf(root.left), cause)));
    isCertain &&= !isLeftByCallee;
    const use = event.detail === "argument" ? "copied" : event.detail === "store" ? "stored" : "used";
    run.report(state, {
      rule: UNINITIALISED,
      evidence: event.within?.isConditional ? "conditional" : isCertain ? "certain" : use,
      causes: [cause],
      harm: () => `${name} is used before it is set.`,
      event,
      // A block is often filled in ways that are not followed.
      doubt:
        hasSkippedAssignment(run, state, name, time) ||
        mayBeSetByEarlierTurn(run, state, name, time) ||
        isSetByTwinSwitch(run, state, name)
          ? 2
          : Math.max(
              Number(
                (isOnHeap && !isCertain) ||
                  isLeftByCallee ||
                  hasGuessedErrorCode(state) ||
                  isInUnion(root.left) ||
                  hasMissedAlternatives(run, state, name, time),
              ),
              guessesOfDistance(run, state, event, time),
            ),
      key: `${cause?.site.line} ${/^\W*\w*/.exec(name)}`,
    });
  }

  function readBuffer(state: State, event: Event): void {
    const { value, actor, subject } = event;
    const { kind, epoch, isLent } = backingOf(state, value);
    if (kind !== "undefined" || value.base || event.within || event.size === run.terms.zero) return;
    if (event.size?.value === value.size && value.kind === "local" && !isLent) sendMembers(state, event);
    for (const address of [...state.cells.keys(), ...state.backings.keys()]) {
      if (isWithin(address, value) && (address !== value || state.cells.get(address))) return;
    }
    const site = run.declared.get(epoch);
    const causes = [site && { site, time: epoch, say: () => `${subject()} is made with no content.` }];
    const isSkipped =
      hasSkippedAssignment(run, state, subject(), epoch) ||
      hasTurned(state, epoch) ||
      (reaches.has(value) && mayHaveSkippedLoop(run, state));
    // A generator may be given unset bytes on purpose.
    const doubt =
      isSkipped || isLent || /rand|seed/i.test(actor ?? "") || (event.size && event.size.kind !== "number") ? 2 : 0;
    const harm = (): string => `${actor} reads ${subject()} before anything is written to it.`;
    run.report(state, {
      rule: UNINITIALISED,
      evidence: event.kind === "show" ? "shown" : "buffer",
      causes,
      harm,
      doubt,
      key: `${site?.line} ${subject()}`,
    });
  }

  function sendMembers(state: State, { value, actor, subject }: Event): void {
    const isSet = (member: Field): boolean => {
      const address = run.terms.field(value, member);
      return state.cells.keysWithin(address).length + state.backings.keysWithin(address).length > 0;
    };
    const members = run.procedure.locals[value.value].members ?? [];
    // The system ignores the filler of a socket's address.
    const unset = members.find((one) => one.size && !one.isInUnion && one.name !== "sin_zero" && !isSet(one));
    if (!unset || !members.some(isSet)) return;
    const harm = (): string =>
      `${actor} is given all of ${value.name || subject()}, whose ${unset.name} has not been set.`;
    const doubt = hasSkippedAssignment(run, state, value.name, backingOf(state, value).epoch) ? 2 : 0;
    run.report(state, { rule: UNINITIALISED, evidence: "member", causes: [], harm, doubt, key: `members ${value.id}` });
  }

  /** By array, over all paths: how many of its first bytes may have been written. */
  const reaches = new Map<Term, number>();
  const lateReads = new Map<string, { state: State; array: Term; start: number; report: Report }>();

  function write(state: State, { value, size }: Event): void {
    const array = rootOf(value);
    if (array.isInput || !(array.isArray || array.kind === "symbol")) return;
    const isPlain = size && regionOf(value) === array;
    if (!isPlain && value.kind === "field") return;
    const end = isPlain ? intervalOf(state, run.terms.add(run.terms.add(value, array, -1), size)).most : Infinity;
    reaches.set(array, Math.max(reaches.get(array) ?? 0, end));
  }

  function read(state: State, event: Event): void {
    const { value, actor, subject } = event;
    const array = value.base;
    const end = array && !actor ? (reaches.get(array) ?? Infinity) : Infinity;
    if (!array || end === Infinity || backingOf(state, value).kind !== "undefined") return;
    const offset = run.terms.add(value, array, -1);
    const excess = excessOf(run, state, run.terms.plus(offset, 1 - end));
    if (excess?.evidence !== "loop" && excess?.evidence !== "certain") return;
    const harm = (): string => `This reads an element of ${subject()} that lies past all those which are set.`;
    const [{ site }, key] = [run.at, `part ${array.id}`];
    const report = { rule: UNINITIALISED, evidence: "set in part", causes: excess.causes, harm, event, site, key };
    if (!lateReads.has(key)) lateReads.set(key, { state: state.fork(), array, start: end, report });
  }

  /** A later turn of a loop may have written further. */
  function onEnd(): void {
    for (const { state, array, start, report } of lateReads.values())
      if (reaches.get(array) === start) run.report(state, report);
  }

  const pass = (state: State, event: Event): void => write(state, { ...event, value: rootOf(event.value) });

  return {
    on: {
      read,
      write,
      pass,
      use,
      dereference: use,
      release: use,
      drop: use,
      divide: use,
      string: readBuffer,
      send: readBuffer,
      show: readBuffer,
    },
    onEnd,
  };
}

export const uninitialised: Checker = { rules: [UNINITIALISED], start };
